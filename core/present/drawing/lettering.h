#pragma once

#include "core/present/drawing/drawing.h"

namespace sidelobe::drawing {

inline constexpr double lineHeight = 14;
/// From the middle of a line in the usual font down to its baseline.
inline constexpr double baselineDrop = 4;

/// An estimate that the usual sans-serif fonts stay within, since a page does not know its reader's.
double widthOf(std::string_view text, Font font = {});

/// With an ellipsis in place of its middle, if it is wider than that.
std::string elided(std::string_view text, double width, Font font = {});

/// Broken at each end of line, and at spaces to keep within the width. The last line takes what is left, and
/// is elided.
std::vector<std::string> wrapped(std::string_view text, double width, size_t mostLines, Font font = {});

/// The room that a label takes.
Box boxOf(const Label& label);

} // namespace sidelobe::drawing
