#pragma once

#include "core/measure/support/bins.h"
#include "core/measure/support/measuring.h"

namespace sidelobe {

/// Welch's frames weigh the ends of a selection less than its middle. This adds what they missed to `bins`,
/// which are the mean of that many frames, in each band between `edgesHz` in which that changes the power by
/// over 2 %, and by more than cutting the signal off could. It returns the power that stays in doubt.
Bins addEnds(Measuring& measuring, int64_t frames, std::vector<double> edgesHz, Bins& bins);

} // namespace sidelobe
