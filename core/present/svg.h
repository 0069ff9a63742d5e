#pragma once

#include "core/present/plot_file.h"

namespace sidelobe {

/// Text that stays text in HTML and SVG.
std::string escaped(const std::string& text);

/// A pane as an element for a page. Its size follows its pixels, not its points.
std::string svgOf(const PlotPane& pane);

} // namespace sidelobe
