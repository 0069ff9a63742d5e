#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace sidelobe {

/// Where a level is passed between value `at` and the next, as a share of that step. The curve is a parabola
/// if it bends the same way on both sides, and else a line, so that the corner of a ramp does not bend it.
inline double shareOfStep(std::span<const float> values, size_t at, float level) {
    const float step = values[at + 1] - values[at];
    const float share = (level - values[at]) / step;
    if (at == 0 || at + 2 >= values.size())
        return share;
    const float before = step - (values[at] - values[at - 1]);
    const float after = values[at + 2] - values[at + 1] - step;
    // This is their harmonic mean if their signs agree and else 0, with no branch for noise to mislead.
    const float joint = (before * std::abs(after) + after * std::abs(before)) / step;
    const float bend = std::min(std::max(joint / (std::abs(before) + std::abs(after) + 1e-30F), -1.5F), 1.5F);
    const float nearer = share + bend * share * (1 - share) / 2;
    return share + bend * nearer * (1 - nearer) / 2;
}

/// When the values from `first` to `last` leave the side of the level that the first is on. If noise takes
/// them across several times, it is as if all their time on that side came first, which has no bias.
inline double crossingBetween(std::span<const float> values, size_t first, size_t last, float level) {
    const bool startsAbove = values[first] > level;
    bool isAbove = startsAbove;
    double sum = 0;
    for (size_t at = first; at < last; ++at) {
        if ((values[at + 1] > level) == isAbove)
            continue;
        const double crossing = double(at) + shareOfStep(values, at, level);
        sum += isAbove == startsAbove ? crossing : -crossing;
        isAbove = !isAbove;
    }
    return isAbove == startsAbove ? sum + double(last) : sum;
}

} // namespace sidelobe
