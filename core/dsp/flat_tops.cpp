#include "core/dsp/flat_tops.h"

#include <algorithm>
#include <cmath>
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
        for (size_t at = 1; at < distinct.size() && quantum > 0; ++at)
            if (std::abs(std::remainder((distinct[at] - distinct[at - 1]) / quantum, 1.0)) > 0.05)
                quantum = 0;
    }

    std::vector<double> distinct;
    double span = 0;
    double quantum = 0; ///< the step of the grid that they lie on, or 0
};

/// How far below the top the samples lie on one side of a run, from the run outwards.
using Flank = std::vector<double>;

/// Rounding flattens a crest too, but the signal then takes as long again to fall by a few steps.
bool isSteep(const Flank& flank, const Levels& levels) {
    return std::ranges::max(flank) > std::max(8 * levels.quantum, 0.004 * levels.span);
}

/// Whether the flank meets the run at full speed, and is no edge of a signal that switches between levels.
bool isCut(const Flank& flank, const Levels& levels) {
    const double near = flank[1] - flank[0];
    const double far = flank[2] - flank[1];
    if (flank[2] <= 6 * levels.quantum)
        return true;
    const auto turn = std::ranges::adjacent_find(flank, std::greater_equal());
    // The step into the next level is a part of one.
    const auto steps = std::span(flank.begin(), turn);
    const bool straight =
        steps.size() >= 3 && std::ranges::adjacent_find(steps, [&](double first, double second) {
                                 return std::abs(second - first - near) > 1e-3 * near;
                             }) == steps.end();
    const bool jumps = near == 0 || far == 0;
    const bool settles = far > 1.35 * near;
    return near > 0 && !straight && !jumps && !settles;
}

bool hasCutRun(std::span<const double> samples, double top, const Levels& levels, bool atKnownLimit) {
    constexpr int64_t leastRun = 3;
    const auto showsCut = [&](auto first, auto end, int64_t reach) {
        Flank flank(first, first + std::min<int64_t>(reach, end - first));
        for (double& value : flank)
            value = top - value;
        return isSteep(flank, levels) && (atKnownLimit || isCut(flank, levels));
    };
    for (auto first = samples.begin(); (first = std::find(first, samples.end(), top)) != samples.end();) {
        const auto end = std::find_if(first, samples.end(), [&](double value) { return value != top; });
        const int64_t reach = std::max<int64_t>((end - first) / 2, 3);
        const bool hasBefore = first - samples.begin() >= 3;
        const bool hasAfter = samples.end() - end >= 3;
        if (end - first >= leastRun && (atKnownLimit ? hasBefore || hasAfter : hasBefore && hasAfter) &&
            (!hasBefore || showsCut(std::reverse_iterator(first), samples.rend(), reach)) &&
            (!hasAfter || showsCut(end, samples.end(), reach)))
            return true;
        first = end;
    }
    return false;
}

/// Noise and high tones stay at a limit for only a sample or two, but far more often than at the next value.
/// The top code of a clean sine is at most 2.4 times as frequent as its neighbour.
bool pilesUp(std::span<const double> samples, double top, const Levels& levels) {
    constexpr size_t leastLevels = 16;
    if (levels.distinct.size() < leastLevels)
        return false;
    int64_t atTop = 0;
    int64_t atNext = 0;
    int64_t runs = 0;
    for (size_t at = 0; at < samples.size(); ++at) {
        atTop += samples[at] == top ? 1 : 0;
        atNext += samples[at] != top && samples[at] >= levels.distinct.end()[-2] ? 1 : 0;
        runs += samples[at] == top && (at == 0 || samples[at - 1] != top) ? 1 : 0;
    }
    return atTop > 3 * atNext + 8 && atTop < 4 * runs;
}

} // namespace

bool isCutAtTop(std::span<const double> samples, bool atKnownLimit) {
    if (samples.empty())
        return false;
    const auto [least, top] = std::ranges::minmax(samples);
    const int64_t atTop = std::ranges::count(samples, top);
    // Pulses may start from a level at which the signal rests.
    const bool rests =
        top == 0 || (2 * atTop > std::ssize(samples) && 4 * std::ranges::count(samples, least) < atTop);
    if (atTop < 3 || least == top || (rests && !atKnownLimit))
        return false;
    const Levels levels(samples);
    return hasCutRun(samples, top, levels, atKnownLimit) || pilesUp(samples, top, levels);
}

} // namespace sidelobe
