#pragma once

#include "core/base/figure.h"

namespace sidelobe {

struct Tick {
    double value = 0;
    std::string text;
};

struct AxisTicks {
    std::vector<Tick> ticks; ///< ascending
    /// With the prefix of the ticks and, where they would get long, a round offset: "Hz from 2.4 GHz".
    std::string unit;
    bool hasOffset = false;
    std::string title; ///< the axis's label and that unit
};

/// Round ticks with short texts, for an axis of that length which shows `range`.
AxisTicks chooseTicks(const PlotAxis& axis, Interval range, double pixels, bool horizontal);

} // namespace sidelobe
