#pragma once

#include <cmath>
#include <initializer_list>

namespace sidelobe {

/// The greatest power of ten that is at most `value`.
inline double powerOfTenBelow(double value) {
    return std::pow(10.0, std::floor(std::log10(value)));
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`, but for rounding.
inline double roundStep(double least) {
    const double decade = powerOfTenBelow(least);
    for (const double multiple : {1.0, 2.0, 5.0})
        if (multiple * decade >= least * (1 - 1e-9))
            return multiple * decade;
    return 10 * decade;
}

} // namespace sidelobe
