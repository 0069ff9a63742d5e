#pragma once

#include "core/base/figure.h"

namespace sidelobe::drawing {

/// The values that a pane's axes show.
struct PaneRanges {
    Interval x;
    Interval y;
    Interval colours;
    bool hasValues = true; ///< false if none is finite
};

/// Whether two axes have the same meaning, and so show the same range.
bool areLinked(const PlotAxis& one, const PlotAxis& other);

/// For each pane, the ranges that its axes ask for, or else those that hold its values. It reads them all.
std::vector<PaneRanges> rangesOf(const Figure& figure);

} // namespace sidelobe::drawing
