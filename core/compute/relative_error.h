#pragma once

#include <cmath>

namespace sidelobe {

/// |value - reference| / yardstick, where NaN equals only NaN.
inline double relativeError(double value, double reference, double yardstick) {
    if (value == reference || (std::isnan(value) && std::isnan(reference)))
        return 0;
    const double error = std::abs(value - reference) / yardstick;
    return std::isnan(error) ? HUGE_VAL : error;
}

} // namespace sidelobe
