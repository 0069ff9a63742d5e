#pragma once

#include "core/base/interval.h"

namespace sidelobe {

/// How many cells of a picture, evenly spread, tell where its noise lies.
inline constexpr int colorRangeCells = 4001;

/// The levels that the colours of a spectrogram span: from a little below the noise, which most cells are, to
/// the peak. `someLevelsDb` has no silent cells. The margin below the noise is at most `mostMarginDb`.
Interval colorRangeOf(std::vector<float> someLevelsDb, double peakDb, double mostMarginDb = 4);

} // namespace sidelobe
