#include "core/analysis/cross/mending.h"

#include "core/analysis/continuation.h"
#include "core/analysis/missing.h"
#include "core/dsp/prediction/bridge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {

Mending::Mending(const Channel& channel, SampleRange range, Report& report, const Control& control)
    : parts_(channel.source.parts()) {
    constexpr int64_t pieceSamples = 1 << 16;
    const Missing missing = findMissing(channel.source, range, bridgeContext, control);
    stretches = missing.stretchesOf(range);
    if (stretches.empty())
        throw Error(
            ErrorKind::InputOutput,
            fmt::format("Every sample of channel \"{}\" in this time range is missing, NaN or infinite.",
                        channel.name));
    warnOfMissing(channel, missing, report);

    const BlockReader reader(channel.source);
    auto stretch = stretches.begin();
    std::vector<double> stored;
    for (const SampleRange hole : missing.holes) {
        while (stretch->end < hole.end)
            ++stretch;
        for (int64_t first = hole.first; first < hole.end; first += pieceSamples) {
            control.throwIfStopped();
            const std::vector<double> values =
                readBridged(reader, *stretch, {first, std::min(first + pieceSamples, hole.end)});
            stored.resize(values.size());
            reader.readValues(first, stored);
            for (int64_t at = 0; at < std::ssize(values); at += parts_)
                if (!std::isfinite(stored[at]) || !std::isfinite(stored[at + parts_ - 1]))
                    bridged_.push_back({first + at / parts_, {values[at], values[at + parts_ - 1]}});
        }
    }
}

std::span<const Mending::Bridged> Mending::bridgedIn(SampleRange range) const {
    return {std::ranges::lower_bound(bridged_, range.first, {}, &Bridged::sample),
            std::ranges::lower_bound(bridged_, range.end, {}, &Bridged::sample)};
}

void Mending::fillHoles(int64_t first, std::span<double> values) const {
    for (const auto& [sample, value] : bridgedIn({first, first + std::ssize(values) / parts_})) {
        values[(sample - first) * parts_] = value.real();
        values[(sample - first + 1) * parts_ - 1] = value.imag();
    }
}

std::vector<SampleRange> sharedStretches(const Mending& input, const Mending& output, int64_t delay) {
    std::vector<SampleRange> shared;
    auto in = input.stretches.begin();
    auto out = output.stretches.begin();
    while (in != input.stretches.end() && out != output.stretches.end()) {
        const SampleRange both{std::max(in->first, out->first - delay), std::min(in->end, out->end - delay)};
        if (both.count() > 0)
            shared.push_back(both);
        ++(both.end == in->end ? in : out);
    }
    return shared;
}

} // namespace sidelobe
