#pragma once

// A pulse is cut off in too few samples for checkExtremes(), which looks for runs and their flanks.

#include "core/base/interval.h"
#include "core/signal/recording.h"

#include <cmath>
#include <span>
#include <vector>

namespace sidelobe {

/// How far one hit drives a channel.
struct Reach {
    Interval extremes{NAN, NAN};
    bool cutLow = false;
    bool cutHigh = false;
    bool reported = false; ///< whether the instrument reported an overload
};

/// The samples start at `first`.
Reach reachOf(const Channel& channel, int64_t first, std::span<const double> samples);

/// For each hit of a channel, whether it was cut off, or reaches the level at which another was. One sample
/// at that level would not show by itself.
std::vector<bool> overloadsAmong(std::span<const Reach> reaches);

/// Whether noisy samples tie at an extreme. A pulse that is flat by design keeps its noise there, or has
/// none.
bool isCutInNoise(std::span<const double> samples);

} // namespace sidelobe
