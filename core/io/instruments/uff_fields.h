#pragma once

// The numbers and the units of a universal file.

#include "core/signal/recording.h"

namespace sidelobe::io::uff {

/// Fortran's fields of fixed width may touch, as in "1.0E+00-2.0D+00" and "1.0E+002.0E+00", and an exponent
/// of three digits loses its letter: "1.5-100".
std::vector<double> numbersIn(std::string_view line);

/// From dataset 164: how many of the file's units make a metre and a newton.
struct UnitSystem {
    double length = 1;
    double force = 1;
};

/// For a function that names no unit: gives the channel the one that its specific data type has.
void applyDataType(int dataType, bool rotation, UnitSystem system, Channel& channel);

} // namespace sidelobe::io::uff
