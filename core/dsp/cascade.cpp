#include "core/dsp/cascade.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {

Root onUnitCircle(long double cyclesPerSample) {
    return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * cyclesPerSample);
}

void Cascade::add(std::array<Root, 2> poles, std::array<Root, 2> zeros, long double unitAt) {
    const Root half = (poles[0] - poles[1]) / 2.0L;
    Section section{double((poles[0] + poles[1]).real() / 2), double((half * half).real()), 1};
    // All else follows from the poles as they were rounded.
    const long double pole = section.pole;
    const long double spread = section.spread;
    const auto below = [&](Root z) { return (z - pole) * (z - pole) - spread; };
    const auto above = [&](Root z) { return (z - zeros[0]) * (z - zeros[1]); };
    const long double gain = std::abs(below(onUnitCircle(unitAt)) / above(onUnitCircle(unitAt)));
    section.direct = double(gain);
    section.taps[0] = double(gain * ((pole - zeros[0]) + (pole - zeros[1])).real());
    section.taps[1] = double(gain * (above(pole).real() + spread));
    section.steady[0] = double(steadyGain_ * (1 - pole) / below(1).real());
    section.steady[1] = double(steadyGain_ / below(1).real());
    steadyGain_ *= gain * (above(1) / below(1)).real();
    sections_.push_back(section);
}

void Cascade::add(long double pole, long double zero, long double unitAt) {
    pole = double(pole);
    const long double gain = std::abs((onUnitCircle(unitAt) - pole) / (onUnitCircle(unitAt) - zero));
    sections_.push_back({.pole = double(pole),
                         .direct = double(gain),
                         .taps = {double(gain * (pole - zero))},
                         .steady = {double(steadyGain_ / (1 - pole))}});
    steadyGain_ *= gain * (1 - zero) / (1 - pole);
}

void Cascade::scale(long double factor) {
    Section& last = sections_.back();
    for (double* weight : {&last.direct, &last.taps[0], &last.taps[1]})
        *weight = double(*weight * factor);
    steadyGain_ *= factor;
}

double Cascade::margin() const {
    double least = 1;
    for (const Section& section : sections_)
        least = std::min(least, 1 - poleRadius(section));
    return least;
}

} // namespace sidelobe
