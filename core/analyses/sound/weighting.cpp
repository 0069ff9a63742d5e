#include "core/analyses/sound/weighting.h"

namespace sidelobe {
namespace {

/// In power, and not yet 1 at 1 kHz. The poles are those of the standard's annex E.
double response(double frequencyHz, bool isA) {
    const double square = frequencyHz * frequencyHz;
    const auto highPass = [&](double poleHz) { return square / (square + poleHz * poleHz); };
    const double bandPass = highPass(20.598997) * (1 - highPass(12194.217));
    return bandPass * bandPass * (isA ? highPass(107.65265) * highPass(737.86223) : 1);
}

} // namespace

Bins weighted(Bins bins, const std::string& weighting) {
    bins.dropDc();
    if (weighting == "Z")
        return bins;
    const bool isA = weighting == "A";
    const double atOneKilohertz = response(1000, isA);
    for (int64_t bin = 0; bin < bins.count(); ++bin)
        bins.powers[bin] *= response(bins.frequencyAt(bin), isA) / atOneKilohertz;
    return bins;
}

} // namespace sidelobe
