#pragma once

#include "core/io/support/input.h"

namespace sidelobe::io {

/// A column of time that states no unit.
struct BareTime {
    std::string name; ///< for messages
    double first = 0;
    double samplesPerUnit = 0;
    bool namedDate = false;
    /// Whole numbers, or a unit that is not known, make seconds less likely.
    bool doubtful = false;
    bool namedAxis = false; ///< its name does not say that it is time at all
};

/// The seconds in its unit, from the size of its values. A note or a warning says what was assumed.
double assumeTimeUnit(const BareTime& time, Recording& recording);

} // namespace sidelobe::io
