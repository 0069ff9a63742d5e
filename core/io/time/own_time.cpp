#include "core/io/time/own_time.h"

#include "core/io/support/sources.h"
#include "core/signal/block_reader.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr int64_t leastEmptyRuns = 4;

/// Of the steps that are no gaps, as a share of the usual one.
double spreadOf(const Timing& timing) {
    return (timing.mostStep - timing.leastStep) * timing.rateHz.value_or(0);
}

/// Hands over the stamps of the rows in which `values` has one. Returns the number of runs of other rows.
int64_t forFilledRows(const Input& input, const SampleSource& values, const SampleSource& stamps,
                      const std::function<void(std::span<const double>)>& use) {
    const BlockReader reader(stamps);
    std::vector<double> block;
    int64_t row = 0;
    int64_t emptyRuns = 0;
    bool wasEmpty = true;
    forEachBlock(input, values, [&](std::span<double> own) {
        block.resize(own.size());
        reader.readValues(row, block);
        row += std::ssize(own);
        size_t kept = 0;
        for (size_t at = 0; at < own.size(); ++at) {
            const bool empty = std::isnan(own[at]);
            emptyRuns += empty && !wasEmpty;
            wasEmpty = empty;
            if (!empty)
                block[kept++] = block[at];
        }
        use(std::span(block).first(kept));
    });
    return emptyRuns;
}

SampleSource inFilledRows(Input& input, const SampleSource& values, const SampleSource& column) {
    const int64_t start = input.cache.size();
    forFilledRows(input, values, column,
                  [&](std::span<const double> kept) { input.cache.append(std::as_bytes(kept)); });
    return interleavedSource(input.cache.path(), {NumberType::F64}, false, start,
                             (input.cache.size() - start) / 8);
}

} // namespace

bool applyOwnTime(Input& input, const TimeColumn& shared, int64_t missingCount, Channel& channel,
                  Recording& recording) {
    // Among even rows, only a slower sensor has a time of its own. Fewer empty cells are lost samples.
    const bool evenRows = shared.timing.isEven() && shared.timing.leastStep > 0;
    if (input.options.keepRows || !channel.overloads.empty() || missingCount < leastEmptyRuns ||
        (evenRows && 2 * missingCount + 1 < channel.sampleCount()))
        return false;
    const SampleSource allStamps = shared.seconds();
    TimeAxis axis;
    const int64_t emptyRuns = forFilledRows(input, channel.source, allStamps,
                                            [&](std::span<const double> kept) { axis.add(kept); });
    TimeColumn own = shared;
    own.timing = axis.timing();
    // Each lost sample leaves a gap or a long step in the channel's own stamps, and another sensor's row
    // leaves neither.
    if (!own.timing.rateHz || emptyRuns < leastEmptyRuns || 4 * own.timing.gapCount > emptyRuns ||
        spreadOf(own.timing) > std::clamp(0.9 * spreadOf(shared.timing), 0.5, 1.0))
        return false;

    const SampleSource stamps = inFilledRows(input, channel.source, allStamps);
    own.name = fmt::format("{}, in the rows of \"{}\",", shared.name, channel.name);
    own.seconds = [&]() -> const SampleSource& { return stamps; };
    channel.source = inFilledRows(input, channel.source, channel.source);
    channel.rateHz.reset();
    applyTime(input, own, std::array{&channel}, recording);
    return true;
}

} // namespace sidelobe::io
