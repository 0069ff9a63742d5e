#pragma once

// The pictures of a batch, for its report and for the window. Rows are places in Summary::rows.

#include "core/project/batch/summary.h"

namespace sidelobe {

struct BatchPlot {
    PlotPane pane;
    /// For spectra: the row of each trace, or none for the band of the others.
    std::vector<std::optional<uint32_t>> traceRows;
    /// For a map: the row that each line of the image stands for, upwards. Of several, it is the oddest.
    std::vector<uint32_t> imageRows;
    /// For a trend: where each row is drawn.
    struct Point {
        double x = 0;
        double y = 0;
        uint32_t row = 0;
    };
    std::vector<Point> points;

    /// The row nearest to a click. `xUnit` and `yUnit` are equally long on the screen, as the two ranges in
    /// view divided by their pixels are.
    std::optional<uint32_t> rowAt(double x, double y, double xUnit, double yUnit) const;
};

/// The chosen row and the oddest few are in colour, and named. The others are a band. It reads a bounded
/// number of spectra from the batch's folder.
BatchPlot spectraPlot(const Summary& summary, const ChannelKind& kind, const Path& folder,
                      std::optional<uint32_t> chosen = {}, const Control& control = {});

enum class MapOf {
    Levels,   ///< reads every spectrum of the kind
    Deviation ///< how far each file lies from the others, where it stands out
};

/// File against frequency. A cell holds the greatest value under it, so one file of 10,000 still shows.
BatchPlot mapPlot(const Summary& summary, const ChannelKind& kind, const Path& folder, MapOf what,
                  std::optional<uint32_t> chosen = {}, const Control& control = {});

enum class Against { File, Date };

/// One of Summary::columns. The chosen row and the farthest outliers are named.
BatchPlot trendPlot(const Summary& summary, const ChannelKind& kind, size_t column, Against against,
                    std::optional<uint32_t> chosen = {});

} // namespace sidelobe
