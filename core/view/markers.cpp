#include "core/view/markers.h"

#include <cmath>

namespace sidelobe {
namespace {

constexpr int highestHarmonic = 10;
constexpr int sidebandPairs = 4;

} // namespace

TracePoint readNear(const Spectrum& spectrum, const Trace& trace, const LevelReference& reference,
                    double frequencyHz) {
    const double binHz = trace.axis.stepHz;
    const Peak peak = peakNear(spectrum, trace, {frequencyHz - binHz, frequencyHz + binHz});
    if (std::abs(peak.frequencyHz - frequencyHz) <= binHz)
        return {peak.frequencyHz, toDecibels(peak.level, spectrum.scale) - reference.fullScaleDb};
    return {frequencyHz, trace.levelAt(frequencyHz)};
}

std::vector<Marker> readMarkers(const Spectrum& spectrum, const Trace& trace, const LevelReference& reference,
                                std::span<const double> placedHz, bool harmonics,
                                std::optional<double> sidebandHz) {
    std::vector<Marker> markers;
    for (const double frequencyHz : placedHz)
        markers.push_back({Marker::Kind::Placed, int(markers.size()) + 1,
                           readNear(spectrum, trace, reference, frequencyHz)});
    if (markers.empty())
        return markers;

    const auto addWithin = [&](Marker::Kind kind, int number, double frequencyHz) {
        if (!std::isnan(trace.levelAt(frequencyHz)))
            markers.push_back({kind, number, readNear(spectrum, trace, reference, frequencyHz)});
    };
    const double carrierHz = markers.back().point.frequencyHz;
    const double centerHz = spectrum.resolution.complex ? trace.axis.centerHz : 0;
    for (int order = 2; harmonics && order <= highestHarmonic; ++order)
        addWithin(Marker::Kind::Harmonic, order, centerHz + order * (carrierHz - centerHz));
    for (int order = -sidebandPairs; sidebandHz && order <= sidebandPairs; ++order)
        if (order != 0)
            addWithin(Marker::Kind::Sideband, order, carrierHz + order * *sidebandHz);
    return markers;
}

std::optional<double> stepToPeak(std::span<const Peak> peaks, TracePoint from, double binHz, PeakStep step,
                                 const std::function<double(const Peak&)>& levelDb) {
    std::optional<double> nearestHz;
    for (const Peak& peak : peaks) {
        const double offsetHz = peak.frequencyHz - from.frequencyHz;
        const bool elsewhere = std::abs(offsetHz) > binHz;
        if (step == PeakStep::Highest ||
            (step == PeakStep::NextLower && elsewhere && levelDb(peak) < from.levelDb))
            return peak.frequencyHz;
        const bool onThatSide = elsewhere && step == (offsetHz < 0 ? PeakStep::Left : PeakStep::Right);
        if (onThatSide && (!nearestHz || std::abs(offsetHz) < std::abs(*nearestHz - from.frequencyHz)))
            nearestHz = peak.frequencyHz;
    }
    return nearestHz;
}

} // namespace sidelobe
