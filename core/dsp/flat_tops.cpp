#include "core/dsp/flat_tops.h"
#include "core/base/interval.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace sidelobe {
namespace {

/// The values that the samples take.
struct Levels {
    explicit Levels(std::span<const double> samples) : distinct(samples.begin(), samples.end()) {
        std::ranges::sort(distinct);
        span = distinct.back() - distinct.front();
        // The crests of a coherent tone differ by rounding.
        const auto alike = [&](double low, double high) { return high - low <= 1e-6 * span; };
        distinct.erase(std::unique(distinct.begin(), distinct.end(), alike), distinct.end());
        quantum = span;
        for (size_t at = 1; at < distinct.size(); ++at)
            quantum = std::min(quantum, distinct[at] - distinct[at - 1]);
        // Euclid's algorithm, since a signal of few levels may have none side by side.
        for (size_t at = 1; at < distinct.size() && quantum > 0; ++at) {
            const double rest = std::abs(std::remainder(distinct[at] - distinct[at - 1], quantum));
            if (rest > 0.05 * quantum) {
                quantum = rest > span / 512 ? rest : 0;
                at = 0;
            }
        }
    }

    std::vector<double> distinct;
    double span = 0;
    double quantum = 0; ///< the step of the grid that they lie on, or 0
};

/// How far below the top the samples lie on one side of a run, from the run outwards.
using Flank = std::vector<double>;

/// Rounding flattens a crest too, but only as far as a parabola falls by one step.
bool isSteep(const Flank& flank, int64_t run, const Levels& levels) {
    const double widths = 1 + 2 * double(flank.size()) / double(run - 1);
    return std::ranges::max(flank) >
           std::max(std::max(widths * widths, 8.0) * levels.quantum, 0.004 * levels.span);
}

/// Whether it is a straight edge of a signal that switches between levels.
bool isRamp(const Flank& flank, const Levels& levels) {
    // The step into the next level is a part of one.
    const std::span<const double> steps(flank.begin(), std::ranges::max_element(flank));
    if (steps.size() < 3)
        return false;
    const double slope = (steps.back() - steps.front()) / double(steps.size() - 1);
    const bool crosses = std::ranges::max(flank) > 0.9 * levels.span;
    const double tolerance = std::max(1e-4 * slope, crosses ? levels.quantum : 0);
    for (size_t at = 0; at < steps.size(); ++at)
        if (std::abs(steps[at] - steps.front() - slope * double(at)) > tolerance)
            return false;
    return true;
}

/// Whether the flank meets the run at full speed, and neither jumps nor settles onto it. At the format's
/// limit it is enough that it does not settle onto a long run.
bool isCut(const Flank& flank, const Levels& levels, Rail rail) {
    // The slope must show through the rounding.
    size_t stride = 1;
    while (flank[2 * stride] <= 24 * levels.quantum && 2 * stride + 2 < flank.size())
        ++stride;
    const double near = flank[stride] - flank[0];
    const double far = flank[2 * stride] - flank[stride];
    const bool settles = far > 1.35 * near + levels.quantum;
    // What follows a jump is noise, and shows no shape.
    const bool jumps = 4 * std::max(std::abs(near), std::abs(far)) < flank[0];
    if (rail == Rail::Zero && jumps)
        return false;
    if (rail == Rail::Known)
        return jumps || !settles || flank.size() < 6 * stride;
    return near > 0 && far != 0 && !settles && !isRamp(flank, levels);
}

bool hasCutRun(std::span<const double> samples, double top, const Levels& levels, Rail rail) {
    constexpr int64_t leastRun = 3;
    const auto showsCut = [&](const auto& first, const auto& end, int64_t run) {
        const int64_t reach = std::max<int64_t>(run / 2, 3);
        Flank flank(first, first + std::min<int64_t>(reach, end - first));
        for (double& value : flank)
            value = top - value;
        return isSteep(flank, run, levels) && isCut(flank, levels, rail);
    };
    bool hasWholeRun = false;
    bool cutAtAnEnd = false;
    for (auto first = samples.begin(); (first = std::find(first, samples.end(), top)) != samples.end();) {
        const auto end = std::find_if(first, samples.end(), [&](double value) { return value != top; });
        const int64_t run = end - first;
        const bool hasBefore = first - samples.begin() >= 3;
        const bool hasAfter = samples.end() - end >= 3;
        const bool cut = run >= leastRun && (hasBefore || hasAfter) &&
                         (!hasBefore || showsCut(std::reverse_iterator(first), samples.rend(), run)) &&
                         (!hasAfter || showsCut(end, samples.end(), run));
        if (cut && hasBefore && hasAfter)
            return true;
        hasWholeRun |= run >= leastRun && hasBefore && hasAfter;
        cutAtAnEnd |= cut;
        first = end;
    }
    return rail == Rail::Known && cutAtAnEnd && !hasWholeRun;
}

/// Noise and high tones shoot up to a limit for only a sample or two, but far more often than to just below
/// it. The top code of a clean sine is at most 2.4 times as frequent as its neighbour.
bool pilesUp(std::span<const double> samples, double top, const Levels& levels, bool atKnownLimit) {
    constexpr size_t leastLevels = 16;
    if (levels.distinct.size() < leastLevels)
        return false;
    const double below = std::min(levels.distinct.end()[-2], top - 2e-4 * levels.span);
    const double far = top - std::max(0.002 * levels.span, 8 * levels.quantum);
    int64_t shots = 0;
    int64_t justBelow = 0;
    int64_t atTop = 0;
    Interval beside{HUGE_VAL, -HUGE_VAL};
    for (size_t at = 1; at + 1 < samples.size(); ++at) {
        atTop += samples[at] == top ? 1 : 0;
        if (const double lower = std::min(samples[at - 1], samples[at + 1]);
            samples[at] == top && lower < far) {
            ++shots;
            beside = {std::min(beside.low, lower), std::max(beside.high, lower)};
        }
        justBelow += samples[at] != top && samples[at] >= below ? 1 : 0;
    }
    // A tone that is nearly in step with the rate also has one crest after another on its top code. Its phase
    // then moves too little to change the samples beside them by more than this.
    const bool inStep = beside.size() <= std::sqrt(2 * levels.quantum * levels.span);
    return shots > 3 * justBelow + 8 && atTop < 2 * shots && (atKnownLimit || !inStep);
}

} // namespace

bool isCutAtTop(std::span<const double> samples, Rail rail) {
    const bool atKnownLimit = rail == Rail::Known;
    if (samples.empty())
        return false;
    const auto [least, top] = std::ranges::minmax(samples);
    const int64_t atTop = std::ranges::count(samples, top);
    // Pulses may start from a level at which the signal rests.
    const bool rests = (top == 0 && rail == Rail::Unknown) ||
                       (2 * atTop > std::ssize(samples) && 4 * std::ranges::count(samples, least) < atTop);
    if (atTop < 3 || least == top || (rests && !atKnownLimit))
        return false;
    const Levels levels(samples);
    return hasCutRun(samples, top, levels, rail) || pilesUp(samples, top, levels, atKnownLimit);
}

} // namespace sidelobe
