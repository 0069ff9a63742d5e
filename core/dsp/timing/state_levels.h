#pragma once

#include "core/base/interval.h"

#include <span>

namespace sidelobe {

/// Values that belong together.
struct State {
    double median = 0;
    /// The mean of the values about the densest place. If they lie evenly, as a triangle wave's do, it is
    /// their outer end.
    double mode = 0;
    /// Those of a normal distribution with the same 10th and 30th percentiles. Values that are raised by
    /// something else move them little.
    double floorMean = 0;
    double floorDeviation = 0;
};

/// The two levels that a signal switches between, from its histogram.
struct StateLevels {
    State low;
    State high;
    State all;
    Interval range;
    double highShare = 0;
    double deviation = 0;  ///< of the values from the means of their states
    double separation = 0; ///< the distance of those means, over that

    /// Noise of one level has a separation below 3.
    bool areTwo() const { return separation > 3.2; }
};

/// The values are finite. The states are parted where that leaves the least variance (Otsu's method) or, if
/// one state is too rare for that, midway between the extremes.
StateLevels stateLevelsOf(std::span<const std::span<const float>> stretches);

} // namespace sidelobe
