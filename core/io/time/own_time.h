#pragma once

#include "core/io/time/timed_channels.h"

namespace sidelobe::io {

/// Sensors of different rates may share one column of time, each with empty cells in the rows of the others.
/// If the channel is such a one, this drops those cells, places the rest by their own stamps, and returns
/// true.
bool applyOwnTime(Input& input, const TimeColumn& shared, int64_t missingCount, Channel& channel,
                  Recording& recording);

} // namespace sidelobe::io
