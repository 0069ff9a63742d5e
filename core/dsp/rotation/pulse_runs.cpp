// A few regular edges start a run. It grows both ways by the edges that come when a constant acceleration
// says.

#include "core/dsp/rotation/pulse_runs.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

// These three are in pulses.
constexpr double tolerance = 0.3;
constexpr double longestBounce = 0.4;
constexpr double longestStride = 9;

/// Pulses that lie fewer samples apart are dense.
constexpr double denseSamples = 12;
constexpr size_t seedEdges = 5;
/// So many steps in a row with a pulse too many or too few mean that the run follows the wrong period.
constexpr int mostTroubledSteps = 6;
/// Among more edges than this between two pulses, one would fit by chance.
constexpr int mostStrays = 3;

struct Step {
    ptrdiff_t edge = 0;
    int64_t number = 0;
    double error = 0; ///< of the prediction, in pulses
    bool troubled = false;
};

/// Edges that switch from one sample to the next are up to a sample early or late, and a whole number apart.
double roundingOf(double intervalSamples) {
    return std::abs(intervalSamples - std::round(intervalSamples)) < 0.1 ? 1 : 0;
}

class Follower {
public:
    Follower(std::span<const double> times, double pulsesPerTurn)
        : times_(times), leastBaseline_(std::clamp(pulsesPerTurn / 4, 2.0, 16.0)) {}

    /// Empty unless regular edges start there.
    std::vector<Step> seedAt(ptrdiff_t first) const {
        double longest = 0;
        for (ptrdiff_t at = first + 1; at < std::min(first + 9, std::ssize(times_)); ++at)
            longest = std::max(longest, times_[at] - times_[at - 1]);
        // The second try is for pulses that all bounce.
        for (const double deadTime : {0.0, 0.45 * longest}) {
            std::vector<Step> steps{{first}};
            double period = 0;
            for (ptrdiff_t at = first + 1; at < std::ssize(times_) && steps.size() < seedEdges; ++at) {
                const double interval = times_[at] - times_[steps.back().edge];
                if (interval <= deadTime)
                    continue;
                if (period > 0 && std::abs(std::log(interval / period)) > 0.28 &&
                    std::abs(interval - period) > 1.2 * roundingOf(interval) * roundingOf(period))
                    break;
                period = interval;
                steps.push_back({at, std::ssize(steps)});
            }
            // The first may itself be a bounce.
            if (steps.size() == seedEdges)
                return {steps.begin() + 1, steps.end()};
        }
        return {};
    }

    /// Goes on in that direction, 1 or -1, at most to the edge `last`.
    void extend(std::vector<Step>& steps, ptrdiff_t direction, ptrdiff_t last) const {
        double meanSquare = 0;
        for (int troubled = 0; troubled < mostTroubledSteps;) {
            const Step step = nextStep(steps, direction, last, 3 * std::sqrt(meanSquare) + 0.01);
            if (step.edge == steps.back().edge)
                break;
            meanSquare += (step.error * step.error - meanSquare) / double(std::min<size_t>(steps.size(), 16));
            troubled = step.troubled ? troubled + 1 : 0;
            steps.push_back(step);
        }
    }

private:
    /// The parabola through three earlier steps, which gives the pulses from the last step to an edge.
    auto predictorOf(std::span<const Step> steps, ptrdiff_t direction) const {
        const Step& last = steps.back();
        const auto since = [this, direction, origin = times_[last.edge]](ptrdiff_t edge) {
            return double(direction) * (times_[edge] - origin);
        };
        // The times of close pulses are too coarse to predict from neighbours.
        constexpr double baselineSamples = 128;
        const double period = -since(steps[steps.size() - 2].edge);
        const size_t baseline =
            std::min(size_t(std::clamp(baselineSamples / period, leastBaseline_, baselineSamples)),
                     (steps.size() - 1) / 2);
        const Step& middle = steps[steps.size() - 1 - baseline];
        const Step& first = steps[steps.size() - 1 - 2 * baseline];
        const double middleTime = since(middle.edge);
        const double firstTime = since(first.edge);
        // A few samples show no acceleration, only rounding.
        const bool bends = -firstTime > baselineSamples / 2;
        const double late = bends ? double(std::abs(last.number - middle.number)) / -middleTime
                                  : double(std::abs(last.number - first.number)) / -firstTime;
        const double early = double(std::abs(middle.number - first.number)) / (middleTime - firstTime);
        const double bend = bends ? (late - early) / -firstTime : 0;
        return [=](ptrdiff_t edge) {
            const double time = since(edge);
            const bool stillTurns = late + bend * (2 * time - middleTime) > 0;
            return stillTurns ? time * (late + bend * (time - middleTime)) : HUGE_VAL;
        };
    }

    /// The last step again, if no edge fits. Of two that lie within `jitter`, the earlier is the pulse.
    Step nextStep(std::span<const Step> steps, ptrdiff_t direction, ptrdiff_t last, double jitter) const {
        const auto pulsesTo = predictorOf(steps, direction);
        const auto isWithin = [&](ptrdiff_t edge) { return (last - edge) * direction >= 0; };
        const Step& from = steps.back();
        const auto errorOf = [](double pulses) { return std::abs(pulses - std::round(pulses)); };
        if (const ptrdiff_t next = from.edge + direction; isWithin(next)) {
            // Where pulses lie a few samples apart, rounding alone would look like a lost or a stray one.
            const double samples = std::abs(times_[next] - times_[from.edge]);
            const double pulses = pulsesTo(next);
            if (samples < denseSamples && std::abs(samples - samples / pulses) < 1.2 * roundingOf(samples))
                return {next, from.number + direction};
        }
        Step best = from;
        double stride = 0;
        int strays = 0;
        for (ptrdiff_t edge = from.edge + direction; isWithin(edge); edge += direction) {
            const double pulses = pulsesTo(edge);
            if (pulses > (stride > 0 ? stride : longestStride) + tolerance)
                break;
            const double error = errorOf(pulses);
            if (pulses < 0.5 || error > tolerance) {
                // A bounce follows its pulse in time, whichever way the run grows.
                strays += stride == 0 && pulses > (direction > 0 ? longestBounce : 0) &&
                          (direction > 0 || pulses < 1 - longestBounce);
                continue;
            }
            const bool isBetter = direction > 0 ? error < best.error && best.error > jitter
                                                : error < best.error || error < jitter;
            if (stride > 0 && !isBetter)
                continue;
            stride = std::round(pulses);
            best = {edge, from.number + direction * int64_t(stride), error, strays > 0 || stride > 1};
        }
        if (strays > mostStrays)
            return from;
        // A stray edge near a missing pulse fits worse than the two pulses after it.
        const double pulsesPerSample = stride / std::abs(times_[best.edge] - times_[from.edge]);
        if (const double gate = jitter + 0.02 + 2 * pulsesPerSample; stride > 0 && best.error > gate) {
            Step later = from;
            for (ptrdiff_t ahead = 1; ahead <= 5 && isWithin(best.edge + ahead * direction); ++ahead) {
                const ptrdiff_t edge = best.edge + ahead * direction;
                const double pulses = pulsesTo(edge);
                if (pulses > stride + 5 || errorOf(pulses) > gate)
                    continue;
                if (later.edge != from.edge)
                    return later;
                later = {edge, from.number + direction * std::llround(pulses), errorOf(pulses), true};
            }
        }
        if (stride <= 1 || best.edge == last)
            return best;
        // A sudden change of speed looks like missing pulses, but then the edges after it do not fit.
        for (ptrdiff_t ahead = 1; ahead <= 3 && isWithin(best.edge + ahead * direction); ++ahead)
            if (const double pulses = pulsesTo(best.edge + ahead * direction);
                pulses > stride + 0.5 && pulses < stride + 4 && errorOf(pulses) < tolerance)
                return best;
        return from;
    }

    std::span<const double> times_;
    double leastBaseline_;
};

double rmsErrorOf(std::span<const Step> steps) {
    double sum = 0;
    for (const Step& step : steps)
        sum += step.error * step.error;
    return std::sqrt(sum / double(steps.size()));
}

/// Where pulses end, a run takes in some noise before it gives up.
void trimEnd(std::vector<Step>& steps) {
    const double mostError = std::max(0.03, 4 * rmsErrorOf(steps));
    // An error that grows step by step comes from the shaft.
    const auto endsBadly = [&] {
        return steps.back().troubled ||
               steps.back().error > std::max(mostError, 2.5 * steps.end()[-2].error) ||
               (steps.back().error > mostError && steps.end()[-2].troubled);
    };
    while (steps.size() >= seedEdges && endsBadly())
        steps.pop_back();
}

/// The shorter a run, the more exact it must be, since noise makes short ones too.
bool isRegular(std::span<const Step> steps, std::span<const double> times) {
    const size_t edges = times.size();
    const double troubled = double(std::ranges::count_if(steps, &Step::troubled)) / double(steps.size());
    const double error = rmsErrorOf(steps);
    // Many of the edges of noise lie within a sample of a dense run's pulses.
    const double period =
        (times[steps.back().edge] - times[steps[0].edge]) / double(steps.back().number - steps[0].number);
    if (period < denseSamples / 2 && (steps.size() < 128 || troubled > 0.12))
        return false;
    if (steps.size() >= 32)
        return error < std::min(0.12, 0.012 * std::sqrt(double(steps.size()))) && troubled < 0.5;
    return (steps.size() >= 10 || (steps.size() >= seedEdges && 2 * steps.size() > edges)) && error < 0.04 &&
           troubled < 0.25;
}

std::vector<TachoPulse> pulsesOf(std::span<const Step> steps, std::span<const double> times) {
    std::vector<TachoPulse> pulses;
    pulses.reserve(steps.size());
    for (size_t at = 0; at < steps.size(); ++at)
        pulses.push_back({times[steps[at].edge], steps[at].number,
                          at == 0 ? 0 : steps[at].edge - steps[at - 1].edge - 1, steps[at].error});
    return pulses;
}

} // namespace

std::vector<std::vector<TachoPulse>> pulseRunsIn(std::span<const double> edgeSamples, double pulsesPerTurn) {
    const Follower follower(edgeSamples, pulsesPerTurn);
    std::vector<std::vector<TachoPulse>> runs;
    ptrdiff_t taken = 0;
    for (ptrdiff_t first = 0; first < std::ssize(edgeSamples); ++first) {
        std::vector<Step> steps = follower.seedAt(first);
        if (steps.empty())
            continue;
        follower.extend(steps, 1, std::ssize(edgeSamples) - 1);
        trimEnd(steps);
        if (steps.size() < seedEdges)
            continue;
        std::ranges::reverse(steps);
        // The seed was never predicted, so it is found again from the other side.
        if (steps.size() > 4 * seedEdges)
            steps.resize(steps.size() - seedEdges);
        follower.extend(steps, -1, taken);
        if (runs.empty() || steps.back().edge != taken)
            trimEnd(steps);
        std::ranges::reverse(steps);
        const bool regular = isRegular(steps, edgeSamples);
        if (regular)
            runs.push_back(pulsesOf(steps, edgeSamples));
        // A long run is not tried again, which would take quadratic time.
        if (regular || steps.size() >= 32)
            first = (taken = steps.back().edge) - 1;
    }
    return runs;
}

} // namespace sidelobe
