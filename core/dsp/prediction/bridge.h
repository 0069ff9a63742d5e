#pragma once

#include <cstdint>
#include <span>

namespace sidelobe {

/// The most missing samples in a row that are bridged. More are a gap.
inline constexpr int64_t longestHole = 16;
/// How many samples on each side of a hole are of use in bridging it.
inline constexpr int64_t bridgeContext = 1024;

/// Gives each sample that is NaN or infinite the value that a linear predictor finds least surprising, both
/// forwards and backwards (Janssen's method). Values are I and Q in turn for a complex signal.
void bridgeHoles(std::span<double> values, bool complex);

} // namespace sidelobe
