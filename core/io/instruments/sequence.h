#pragma once

#include "core/io/time/gaps.h"

namespace sidelobe::io {

/// Annotates the triggered segments that an oscilloscope stored one after another, and puts them at their
/// marks, if there are any.
void placeSegments(std::span<const Mark> marks, int64_t segmentCount, int64_t length, Recording& recording);

} // namespace sidelobe::io
