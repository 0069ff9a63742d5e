#pragma once

#include "core/base/interval.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sidelobe {

struct PlotAxis {
    std::string label;
    std::string unit; ///< SI units take a prefix
    bool logarithmic = false;
    std::optional<Interval> range; ///< what is shown, if that is not to follow from the values
    bool powersOfTwo = false;      ///< the ticks of a logarithmic axis, in place of decades
};

struct PlotTrace {
    std::string name;
    std::vector<double> x; ///< ascending
    std::vector<double> y; ///< NaN leaves a gap
    int colour = 0;        ///< an index into the theme's trace colours
    bool dashed = false;
    bool points = false;  ///< marks each value
    bool crosses = false; ///< marks each value with a cross, and draws no line
    bool bars = false;    ///< its points are in pairs, the two ends of a bar; only a pane's first is filled
    std::vector<double> lowY; ///< with these it is no line, but a filled band from here up to y
};

/// The symbols of a burst, in time.
struct SymbolGrid {
    std::vector<double> edges; ///< ascending, and one more than there are symbols
    std::string symbols;       ///< a letter for each
};

struct PlotMarker {
    double x = 0;
    double y = 0; ///< NaN makes it a line across the pane
    std::string label;
};

/// Equal cells between these outer edges.
struct PlotImage {
    int64_t columns = 0;
    int64_t rows = 0;
    double left = 0;
    double right = 1;
    double bottom = 0;
    double top = 1;
    std::vector<double> values; ///< as [column][row], rows upwards
    PlotAxis colourBar;
};

struct PlotPane {
    PlotAxis x;
    PlotAxis y;
    std::vector<PlotTrace> traces; ///< the last lies on top
    std::vector<PlotMarker> markers;
    std::optional<PlotImage> image;
    std::string title;
    /// Whether y is in hertz and x in revolutions a minute, so that an order is a line through the origin.
    bool hasOrderLines = false;
    bool square = false; ///< whether a unit is as long on x as on y
    /// In the order of their times. In the window, a drag of one sets `symbol-rate` and `symbol-edge`.
    std::vector<SymbolGrid> grids;
};

/// A picture as plain data, so that a program without graphics can ask for it.
struct Figure {
    std::string title;
    std::string subtitle;
    std::vector<PlotPane> panes; ///< in reading order; those with the same x axis show the same range
};

} // namespace sidelobe
