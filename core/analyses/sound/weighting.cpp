#include "core/analyses/sound/weighting.h"

#include "core/dsp/weighting_filter.h"

#include <fmt/core.h>

namespace sidelobe {

Bins weighted(Bins bins, const std::string& weighting) {
    bins.dropDc();
    if (weighting == "Z")
        return bins;
    const bool isA = weighting == "A";
    for (int64_t bin = 0; bin < bins.count(); ++bin)
        bins.powers[bin] *= weightingPower(bins.frequencyAt(bin), isA);
    return bins;
}

std::optional<BlockFilter> weightingFilter(const Measuring& measuring, const std::string& weighting) {
    if (weighting == "Z")
        return std::nullopt;
    if (measuring.rateHz() < leastWeightingRateHz)
        throw measuring.noAnswer(
            fmt::format("has too low a rate for a filter of {} weighting, which needs {} "
                        "samples a second. Give --weighting Z.",
                        weighting, leastWeightingRateHz));
    return BlockFilter(weighting == "A" ? aWeightingFilter(measuring.rateHz())
                                        : cWeightingFilter(measuring.rateHz()));
}

void noteIfUncalibrated(Measuring& measuring) {
    if (!measuring.channel().reference)
        measuring.note("The channel has no dB reference, so these are not sound pressure levels.");
}

} // namespace sidelobe
