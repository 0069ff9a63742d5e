#pragma once

#include "core/analysis/selection.h"

namespace sidelobe {

/// The range without the NaN or infinite samples at its two ends, such as a table's empty last row. It looks
/// at up to 4096 samples of each end, and leaves an end alone if none of those is finite.
SampleRange withoutMissingEnds(const Channel& channel, SampleRange range);

} // namespace sidelobe
