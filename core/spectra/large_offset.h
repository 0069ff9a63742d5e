#pragma once

namespace sidelobe {

/// An offset is large if all else has less than this share of its power. A spectrum under a large offset is
/// taken in double precision.
inline constexpr double largeOffsetShare = 1e-6;

} // namespace sidelobe
