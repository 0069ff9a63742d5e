#pragma once

#include "core/present/drawing/drawing.h"

namespace sidelobe {

/// Text that stays text in HTML and SVG.
std::string escaped(const std::string& text);

/// An element for a page, in the colours of paper. The description is for those who cannot see it.
std::string svgOf(const drawing::Drawing& drawing, const std::string& description);

} // namespace sidelobe
