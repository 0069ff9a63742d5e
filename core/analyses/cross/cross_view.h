#pragma once

#include <array>

namespace sidelobe {

/// What is shown of two channels.
enum class CrossView { H1, H2, Spectrum, Correlation };

/// On the command line and in files.
inline constexpr std::array<const char*, 4> crossViewNames{"h1", "h2", "spectrum", "correlation"};

} // namespace sidelobe
