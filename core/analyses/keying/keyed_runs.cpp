#include "core/analyses/keying/keyed_runs.h"

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

constexpr double hysteresis = 0.1;

Thresholds thresholdsBetween(double low, double high) {
    return {float(std::lerp(low, high, 0.5 - hysteresis)), float(std::lerp(low, high, 0.5)),
            float(std::lerp(low, high, 0.5 + hysteresis))};
}

/// Two means, refined from two starts: one for a rare tone, and one that a click does not mislead.
Parting tonesOf(std::span<const float> angles) {
    const TraceLoops& loops = traceLoops();
    const auto [least, greatest] = loops.extremes(angles);
    const Parting atMiddle = loops.part(angles, (least + greatest) / 2);
    const Parting atMean =
        loops.part(angles, float(std::lerp(atMiddle.lowMean, atMiddle.highMean, atMiddle.highShare)));
    Parting best = atMiddle.varianceBetween() > atMean.varianceBetween() ? atMiddle : atMean;
    for (int round = 0; round < 2; ++round)
        best = loops.part(angles, float((best.lowMean + best.highMean) / 2));
    return best;
}

} // namespace

void RunFinder::addTones(const Trace& trace, KeyedRun whole, Interval indices) {
    // The ends of a burst have the frequency of noise, or of a transmitter that is starting.
    const double trim = double(slicing_.smoothing.width) / 2 + 0.5;
    const double first = std::max(std::ceil(indices.low + trim), 1.0);
    const double count = std::min(indices.high - trim, double(trace.amplitudes.size())) - first;
    if (count < 2)
        return;
    angles_.resize(size_t(count));
    traceLoops().angles(&trace.products[2 * size_t(first)], demodulator_.turn(), angles_);
    const Parting tones = tonesOf(angles_);
    if (tones.separation() < 3.2 || tones.highMean - tones.lowMean <= slicing_.leastShift) {
        whole.state = KeyedRun::State::Either;
        whole.angle = float(std::lerp(tones.lowMean, tones.highMean, tones.highShare));
        found_.push_back(whole);
        return;
    }
    const Thresholds thresholds = thresholdsBetween(tones.lowMean, tones.highMean);
    transitions_.clear();
    bool isHigh = traceLoops().transitions(angles_, thresholds, transitions_).firstIsHigh;
    KeyedRun run = whole;
    run.threshold = thresholds.middle;
    run.separation = float(tones.separation());
    // A product lies between its two samples.
    const double origin = trace.timeAt(first) - double(demodulator_.down()) / 2;
    for (size_t at = 0; at <= transitions_.size(); ++at, isHigh = !isHigh) {
        const bool isLast = at == transitions_.size();
        run.times.high = isLast ? whole.times.high : origin + transitions_[at].at * trace.step;
        run.state = isHigh ? KeyedRun::State::One : KeyedRun::State::Zero;
        run.angle = float(isHigh ? tones.highMean : tones.lowMean);
        run.isCutAfter = isLast && whole.isCutAfter;
        found_.push_back(run);
        run.times.low = run.times.high;
        run.isCutBefore = false;
    }
}

void RunFinder::find(const Trace& trace, Interval kept, std::vector<KeyedRun>& runs) {
    constexpr double shadowSymbols = 16;
    const Gate& gate = slicing_.gate;
    const std::span<const float> amplitudes = trace.amplitudes;
    const double reach =
        std::max(shadowSymbols * slicing_.period, demodulator_.tuning().ringing) / trace.step;
    findLit(amplitudes, gate, {reach, reach}, lit_);
    found_.clear();
    const auto runOf = [&](Interval on, double top) {
        // The filter rounds a cut into an edge.
        const double slack = demodulator_.blur() / 2;
        const Interval times{std::max(trace.timeAt(on.low), trace.covered.low),
                             std::min(trace.timeAt(on.high), trace.covered.high)};
        return KeyedRun{.times = times,
                        .isCutBefore = trace.opens && times.low <= trace.covered.low + slack,
                        .isCutAfter = trace.closes && times.high >= trace.covered.high - slack,
                        .amplitude = float(top)};
    };
    for (const Lit& lit : lit_) {
        if (trace.timeAt(double(lit.end)) < kept.low || trace.timeAt(double(lit.first)) > kept.high)
            continue;
        const double top = topOf(amplitudes, lit, gate);
        const Thresholds thresholds = thresholdsBetween(gate.floor, top);
        findOn(amplitudes, lit, thresholds, transitions_, on_);
        if (on_.empty())
            continue;
        if (slicing_.isFsk) {
            const Interval whole{on_.front().low, on_.back().high};
            addTones(trace, runOf(whole, top), whole);
            continue;
        }
        float angle = 0;
        if (!trace.products.empty()) {
            const std::complex<float> sum = traceLoops().sumOfPairs(
                std::span(trace.products).subspan(2 * lit.first, 2 * (lit.end - lit.first)));
            angle = std::arg(sum * demodulator_.turn()) * std::numbers::inv_pi_v<float> / 2;
        }
        for (const Interval on : on_) {
            KeyedRun& run = found_.emplace_back(runOf(on, top));
            run.angle = angle;
            run.threshold = thresholds.middle;
        }
    }
    for (KeyedRun run : found_) {
        run.isCutBefore &= run.times.low >= kept.low;
        run.isCutAfter &= run.times.high <= kept.high;
        run.times = {std::max(run.times.low, kept.low), std::min(run.times.high, kept.high)};
        if (run.times.size() > 0)
            runs.push_back(run);
    }
    if (trace.closes && trace.covered.high > kept.low && trace.covered.high <= kept.high)
        runs.push_back({.state = KeyedRun::State::Gap});
}

} // namespace sidelobe
