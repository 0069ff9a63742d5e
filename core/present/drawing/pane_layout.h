#pragma once

#include "core/present/drawing/drawing.h"
#include "core/present/drawing/ranges.h"
#include "core/present/ticks.h"

namespace sidelobe::drawing {

/// Between a pane's cell and its data.
struct Margins {
    double left = 0;
    double right = 0;
    bool operator==(const Margins&) const = default;
};

/// One pane in its cell. Making it reads none of the values.
class PaneLayout {
public:
    PaneLayout(const PlotPane& pane, const PaneRanges& ranges, const Box& cell, Margins margins);

    /// The margins that hold the labels of its upright axes.
    Margins needs() const;
    const PaneMap& map() const { return map_; }
    void addTo(Shapes& shapes, double density) const;

private:
    /// The labels of the y axis or of the colour bar.
    struct UprightScale {
        std::vector<Tick> ticks;
        std::vector<std::string> titleLines;
        double width = 0;
    };

    UprightScale uprightScale(const PlotAxis& axis, Interval range, bool withTicks) const;
    void addUpright(Shapes& shapes, const UprightScale& scale, const AxisMap& axis, double edge,
                    bool toTheLeft) const;
    void addHorizontal(Shapes& shapes, const AxisTicks& ticks) const;
    Lines gridOf(const AxisTicks& horizontal) const;

    const PlotPane& pane_;
    const PaneRanges& ranges_;
    Box cell_;
    Shapes header_;
    PaneMap map_;
    UprightScale vertical_;
    UprightScale colours_;
};

} // namespace sidelobe::drawing
