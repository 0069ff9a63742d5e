#pragma once

#include "core/measure/support/measuring.h"

namespace sidelobe {

/// What each bin holds most of the time: noise of any colour, and steady carriers.
struct NoiseFloor {
    std::vector<double> powers; ///< as the mean of noise; above zero
    std::vector<bool> carriers; ///< the bins that are far above those around them
    int64_t frames = 0;         ///< how many it was estimated from
};

/// Looks at frames of the job that are spread evenly over its grid.
NoiseFloor estimateFloor(Measuring& measuring, const Framing& framing);

} // namespace sidelobe
