#include "core/analyses/keying/gate.h"

#include <algorithm>

namespace sidelobe {

void findLit(std::span<const float> amplitudes, const Gate& gate, Shadow shadow, std::vector<Lit>& lit) {
    constexpr double strongerBy = 4;
    const TraceLoops& loops = traceLoops();
    const auto isInShadow = [&](const Lit& weak, const Lit& strong) {
        const auto length = double(weak.end - weak.first);
        const double apart =
            double(std::max(weak.first, strong.first)) - double(std::min(weak.end, strong.end));
        const double height = weak.peak - gate.floor;
        const double ratio = (strong.peak - gate.floor) / height;
        // A trace that rings has swung as far to the other side just before.
        const auto rings = [&] {
            const size_t before = std::min(weak.first - strong.first, 3 * (weak.end - weak.first));
            return loops.extremes(amplitudes.subspan(weak.first - before, before))[0] <
                   gate.floor - 0.7 * height;
        };
        // Noise on a slow flank opens the gate for a moment, too.
        return (ratio > 2 && weak.first > strong.first && apart < 64 * length && rings()) ||
               (ratio > strongerBy &&
                length <= std::min(shadow.longest, 2 * double(strong.end - strong.first)) &&
                apart <= shadow.reach) ||
               (ratio > 1.3 && height < 1.5 * (gate.opens - gate.floor) &&
                length + apart < double(strong.end - strong.first) / 4);
    };
    lit.clear();
    for (size_t from = 0;;) {
        size_t first = loops.firstAtLeast(amplitudes, from, float(gate.opens));
        if (first == amplitudes.size())
            return;
        from = loops.firstAtMost(amplitudes, first + 1, float(gate.closes));
        while (first > 0 && amplitudes[first] > float(gate.closes))
            --first;
        Lit own{first, std::min(from + 1, amplitudes.size())};
        own.peak = loops.extremes(amplitudes.subspan(first, own.end - first))[1];
        while (!lit.empty() && isInShadow(lit.back(), own))
            lit.pop_back();
        if (lit.empty() || !isInShadow(own, lit.back()))
            lit.push_back(own);
    }
}

double topOf(std::span<const float> amplitudes, const Lit& lit, const Gate& gate) {
    const auto own = amplitudes.subspan(lit.first, lit.end - lit.first);
    const double rough = traceLoops().part(own, float(std::lerp(gate.floor, lit.peak, 0.3))).highMean;
    return traceLoops().part(own, float(std::lerp(gate.floor, rough, 0.6))).highMean;
}

void findOn(std::span<const float> amplitudes, const Lit& lit, Thresholds thresholds,
            std::vector<Transition>& spare, std::vector<Interval>& on) {
    const auto own = amplitudes.subspan(lit.first, lit.end - lit.first);
    // A weak signal may have its lower threshold in the noise.
    for (const size_t end : {lit.first, lit.end - 1})
        if (end > 0 && end + 1 < amplitudes.size())
            thresholds.low = std::max(thresholds.low, std::min(amplitudes[end], thresholds.middle));
    spare.clear();
    on.clear();
    const Settled settled = traceLoops().transitions(own, thresholds, spare);
    if (settled.firstIsHigh)
        on.push_back({lit.first == 0 ? -HUGE_VAL : double(lit.first)});
    for (const Transition& transition : spare)
        (transition.rises ? on.emplace_back().low : on.back().high) = double(lit.first) + transition.at;
    if (settled.lastIsHigh)
        on.back().high = lit.end == amplitudes.size() ? HUGE_VAL : double(lit.end - 1);
}

bool isNull(std::span<const float> amplitudes, Interval pause, double floor, double top) {
    const auto restsAt = [&](double share) {
        return amplitudes[size_t(std::rint(pointAt(pause, share)))] < floor + 0.08 * (top - floor);
    };
    if (!(pause.size() < longestNull) || (restsAt(0.2) && restsAt(0.8)))
        return false;
    // The mean of a V is a quarter of the top. Points between the values keep a short pause from counting
    // whole.
    constexpr int points = 8;
    double sum = 0;
    for (int point = 0; point < points; ++point) {
        const double place = pointAt(pause, (point + 0.5) / points);
        const auto at = size_t(place);
        sum += std::lerp<double>(amplitudes[at], amplitudes[std::min(at + 1, amplitudes.size() - 1)],
                                 place - double(at));
    }
    return sum / points > std::lerp(floor, top, 0.17);
}

} // namespace sidelobe
