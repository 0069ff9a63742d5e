#include "core/analyses/cross/mending.h"

#include "core/dsp/prediction/bridge.h"
#include "core/spectra/bridged_source.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {

Mending::Mending(const Channel& channel, SampleRange range, JobReport& report, const Control& control) {
    const Missing missing = findMissing(channel.source, range, bridgeContext, control);
    stretches = missing.stretchesOf(range);
    if (stretches.empty())
        throw Error(
            ErrorKind::InputOutput,
            fmt::format("Every sample of channel \"{}\" in this time range is missing, NaN or infinite.",
                        channel.name));
    warnOfMissing(channel, missing, report);
    source = bridgedSource(channel.source, range, missing, {control.stop});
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
