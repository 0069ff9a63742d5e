#pragma once

#include "core/base/figure.h"
#include "core/present/drawing/drawing.h"

namespace sidelobe::drawing {

/// A stored value of a pane, for a read-out.
struct Probe {
    double x = 0;
    double y = 0;
    std::string name;  ///< of its trace, if the pane has several
    std::string place; ///< such as "1 kHz"; a cell of an image has two
    std::string value; ///< such as "−6.02 dBV"
};

/// The cell under a point, or else the value of any trace that is drawn nearest to it.
std::optional<Probe> probeNear(const PlotPane& pane, const PaneMap& map, Point point);

/// What a pane with the same x axis has at the place of another's probe: on the trace of the same name, or
/// else on its first.
std::optional<Probe> probeBeside(const PlotPane& pane, const PaneMap& map, const Probe& other);

/// A line through the probe's place, a dot on its value, and its texts in a top corner of the pane.
void addReadOut(Shapes& shapes, const Probe& probe, const PaneMap& map);

} // namespace sidelobe::drawing
