#include "core/analyses/keying/keyed_runs.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace sidelobe {
namespace {

constexpr double hysteresis = 0.1;

Thresholds thresholdsBetween(double low, double high) {
    return {float(std::lerp(low, high, 0.5 - hysteresis)), float(std::lerp(low, high, 0.5)),
            float(std::lerp(low, high, 0.5 + hysteresis))};
}

float valueAt(std::span<const float> values, double index) {
    return values[size_t(std::clamp(index + 0.5, 0.0, double(values.size() - 1)))];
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

ClockSearch Slicing::clockSearch(const Demodulator& demodulator) const {
    const double outputs = std::max(0.9 * smoothing.outputs(), demodulator.tuning().isTrace ? 0 : 1.7);
    return {std::max(outputs * double(demodulator.down()), 0.7 * demodulator.tuning().blur), !isFsk};
}

void RunFinder::addTones(const KeyedTrace& trace, KeyedRun whole, Interval indices) {
    // The very ends of a burst have the frequency of noise, or of a transmitter that is starting.
    const double trim = double(slicing_.smoothing.width) / 4 + 0.25;
    const double first = std::max(std::ceil(indices.low + trim), 0.0);
    const double count =
        std::min(std::floor(indices.high - trim) + 1, double(trace.amplitudes.size())) - first;
    const size_t unsure = slicing_.smoothing.width / 2 + 1;
    if (count < double(2 * unsure + 2))
        return;
    angles_.resize(size_t(count));
    traceLoops().angles(&trace.products[2 * size_t(first)], demodulator_.turn(), angles_);
    const Parting tones = tonesOf(std::span(angles_).subspan(unsure, angles_.size() - 2 * unsure));
    if (tones.separation() < 3.2 || tones.highMean - tones.lowMean <= slicing_.leastShift) {
        whole.state = KeyedRun::State::Either;
        whole.middle = whole.angle = float(std::lerp(tones.lowMean, tones.highMean, tones.highShare));
        found_.push_back(whole);
        return;
    }
    const Thresholds thresholds = thresholdsBetween(tones.lowMean, tones.highMean);
    transitions_.clear();
    bool isHigh = traceLoops().transitions(angles_, thresholds, transitions_).firstIsHigh;
    // A product lies between its two samples.
    const double origin = trace.timeAt(first) - double(demodulator_.down()) / 2;
    // What lasts less than half a symbol there would only mislead the clock.
    const double least = std::max(0.45 * slicing_.period, double(slicing_.smoothing.width) * trace.step / 2);
    std::erase_if(transitions_, [&](const Transition& transition) {
        const double time = origin + transition.at * trace.step;
        if (time < whole.times.low + least)
            isHigh = transition.rises;
        return time < whole.times.low + least || time > whole.times.high - least;
    });
    KeyedRun run = whole;
    run.threshold = thresholds.middle;
    run.separation = float(tones.separation());
    for (size_t at = 0; at <= transitions_.size(); ++at, isHigh = !isHigh) {
        const bool isLast = at == transitions_.size();
        run.times.high = isLast ? whole.times.high : origin + transitions_[at].at * trace.step;
        run.state = isHigh ? KeyedRun::State::One : KeyedRun::State::Zero;
        run.angle = float(isHigh ? tones.highMean : tones.lowMean);
        run.middle = valueAt(angles_, (run.times.center() - origin) / trace.step);
        run.isCutAfter = isLast && whole.isCutAfter;
        found_.push_back(run);
        run.times.low = run.times.high;
        run.isCutBefore = false;
    }
}

/// A burst that fades passes half of its top without an edge. It ends where its amplitude halves abruptly.
double RunFinder::fadedEnd(const KeyedTrace& trace, const Lit& lit, double index, int outwards) const {
    const double ahead = outwards * 2 * slicing_.period / trace.step;
    const double floor = slicing_.gate.floor;
    const auto isLit = [&](double at) { return at > double(lit.first) && at < double(lit.end - 1); };
    const auto heightAt = [&](double at) { return valueAt(trace.amplitudes, at) - floor; };
    while (ahead != 0 && isLit(index + ahead) && heightAt(index + ahead) > 0.7 * heightAt(index) &&
           heightAt(index + ahead) > slicing_.gate.opens - floor) {
        const double half = heightAt(index + ahead) / 2;
        index += ahead;
        while (isLit(index) && heightAt(index) > half)
            index += outwards;
        index -= 0.5 * outwards;
    }
    return index;
}

void RunFinder::find(const KeyedTrace& trace, Interval kept, std::vector<KeyedRun>& runs) {
    constexpr double shadowSymbols = 16;
    const Gate& gate = slicing_.gate;
    const std::span<const float> amplitudes = trace.amplitudes;
    const double reach =
        std::max(shadowSymbols * slicing_.period, demodulator_.tuning().ringing()) / trace.step;
    findLit(amplitudes, gate, {reach, reach}, lit_);
    found_.clear();
    double lastEnd = -HUGE_VAL;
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
            const Interval whole{fadedEnd(trace, lit, on_.front().low, -1),
                                 fadedEnd(trace, lit, on_.back().high, 1)};
            KeyedRun run = runOf(whole, top);
            for (size_t at = 1; at < on_.size(); ++at)
                run.offShare += float((on_[at].low - on_[at - 1].high) * trace.step / run.times.size());
            addTones(trace, run, whole);
            continue;
        }
        // The pulses of a burst share their carrier, so some of them tell it.
        const bool follows = !found_.empty() &&
                             trace.timeAt(double(lit.first)) < found_.back().times.high + 8 * slicing_.period;
        float angle = follows ? found_.back().angle : 0;
        if (!trace.products.empty() && (!follows || (&lit - lit_.data()) % 8 == 0)) {
            const std::complex<float> sum = traceLoops().sumOfPairs(
                std::span(trace.products).subspan(2 * lit.first, 2 * (lit.end - lit.first)));
            angle = std::arg(sum * demodulator_.turn()) * std::numbers::inv_pi_v<float> / 2;
        }
        for (const Interval on : on_) {
            KeyedRun& run = found_.emplace_back(runOf(on, top));
            run.angle = angle;
            const Interval pause{std::exchange(lastEnd, on.high), on.low};
            run.followsNull = !trace.products.empty() && pause.size() * trace.step < 1.5 * slicing_.period &&
                              isNull(amplitudes, pause, gate.floor, top);
            run.middle = valueAt(amplitudes, (run.times.center() - trace.first) / trace.step);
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
