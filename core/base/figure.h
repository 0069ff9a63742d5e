#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sidelobe {

struct PlotAxis {
    std::string label;
    std::string unit; ///< "Hz" and "s" take SI prefixes
    bool logarithmic = false;
};

struct PlotTrace {
    std::string name;
    std::vector<double> x; ///< ascending
    std::vector<double> y; ///< NaN leaves a gap
    int colour = 0;        ///< an index into the theme's trace colours
    bool dashed = false;
    bool points = false; ///< marks each value
};

struct PlotMarker {
    double x = 0;
    double y = 0;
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
    std::vector<PlotTrace> traces;
    std::vector<PlotMarker> markers;
    std::optional<PlotImage> image;
};

/// A picture as plain data, so that a program without graphics can ask for it.
struct Figure {
    std::string title;
    std::string subtitle;
    std::vector<PlotPane> panes; ///< from the top down
};

} // namespace sidelobe
