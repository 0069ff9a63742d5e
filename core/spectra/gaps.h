#pragma once

#include "core/spectra/selection.h"

namespace sidelobe {

/// The range without the NaN or infinite samples at its two ends, such as a table's empty last row. It looks
/// at up to 4096 samples of each end, and leaves an end alone if none of those is finite.
SampleRange withoutMissingEnds(const Channel& channel, SampleRange range);

/// The range to cut into frames of `size`. One that is no longer than a frame loses its missing ends, since a
/// single missing sample would otherwise cost the only frame.
SampleRange rangeToFrame(const Channel& channel, SampleRange range, int64_t size);

} // namespace sidelobe
