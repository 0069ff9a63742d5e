#pragma once

#include "core/measure/support/bins.h"
#include "core/measure/support/measuring.h"

namespace sidelobe {

/// Welch's frames weigh the ends of a selection less than its middle. If that changes the mean square by more
/// than 2 %, this adds what they missed to `bins`, which are the mean of that many frames, and returns true.
bool addEnds(Measuring& measuring, int64_t frames, Bins& bins);

} // namespace sidelobe
