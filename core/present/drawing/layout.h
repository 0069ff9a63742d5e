#pragma once

#include "core/present/drawing/drawing.h"
#include "core/present/drawing/ranges.h"

#include <span>

namespace sidelobe::drawing {

struct Sheet {
    double width = 0;
    double height = 0;
    double density = 1; ///< the device's pixels to each logical one
};

/// Fills a sheet with panes, one below the other or side by side as its shape suits. The size of the drawing
/// follows that of the sheet, not the number of values.
Drawing layOut(std::span<const PlotPane> panes, std::span<const PaneRanges> ranges, const Sheet& sheet);
Drawing layOut(const Figure& figure, const Sheet& sheet);

/// The panes under the title and the subtitle, on a page of the size that they need.
Drawing layOutPage(const Figure& figure, double density);

} // namespace sidelobe::drawing
