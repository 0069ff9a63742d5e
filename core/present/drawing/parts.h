#pragma once

// The parts of a pane, which layOut() puts together. `density` is the device's pixels to each logical one.

#include "core/base/figure.h"
#include "core/present/drawing/drawing.h"

namespace sidelobe::drawing {

/// A line through the least and the greatest value under each column of pixels, and any marks on its values.
void addTrace(Shapes& shapes, const PlotTrace& trace, const PaneMap& map, double density);

/// What lies under the lines: the bands, the bars of the first trace, and the grids of symbols.
void addGrounds(Shapes& shapes, const PlotPane& pane, const PaneMap& map);

/// At the top of a pane, where the symbols of a grid are written.
inline constexpr double symbolStripHeight = 16;

/// Each pixel shows the greatest cell under it, so that no burst or line is lost.
Raster rasterOf(const PlotImage& image, const PaneMap& map, Interval colours, double density);
Raster colourBarIn(const Box& box);

/// The pane's title and its legend, on as many lines of the room as they take. Returns where they end.
double addHeader(Shapes& shapes, const PlotPane& pane, const Box& room);

/// The height that the labels of the markers need above their points.
double markerHeadroom(const PlotPane& pane);
/// A label goes above its marker or beside it, and is left out if it would cover an earlier one.
void addMarkers(Shapes& shapes, const PlotPane& pane, const PaneMap& map);

} // namespace sidelobe::drawing
