#include "core/present/drawing/drawing.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::drawing {

double AxisMap::fraction(double value) const {
    if (!logarithmic)
        return (value - range.low) / range.size();
    return value <= 0 ? -HUGE_VAL : std::log(value / range.low) / std::log(range.high / range.low);
}

double AxisMap::clampedPixel(double value) const {
    return std::lerp(lowPixel, highPixel, std::clamp(fraction(value), 0.0, 1.0));
}

double AxisMap::value(double pixel) const {
    return pointAt(range, (pixel - lowPixel) / (highPixel - lowPixel), logarithmic);
}

} // namespace sidelobe::drawing
