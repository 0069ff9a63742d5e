#include "core/analyses/sound/weighting.h"

#include "core/dsp/weighting_filter.h"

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

} // namespace sidelobe
