#pragma once

// Numbers with their units, as text.

#include <string>

namespace sidelobe {

/// Such as "2.4 MHz", to at most that many digits, as terminals and files show it. Only frequencies, times
/// and rates take a prefix, so that a level can be compared with the same one in a table.
std::string quantityText(double value, const std::string& unit, int digits = 4);

/// A multiple of a unit, such as 1e6 and "MHz".
struct ScaledUnit {
    double factor = 1;
    std::string name;
};

/// The multiple in which `magnitude` reads best. SI units take a prefix, and others a power of ten once the
/// number gets long.
ScaledUnit scaledUnit(double magnitude, const std::string& unit);

/// The decimals that show a step of this size.
int decimalsFor(double step);

// The rest is for plots and the window. It has a true minus sign, and long runs of digits in groups of three.

/// NaN is a dash.
std::string typesetFixed(double value, int decimals);
/// Such as "17.58 mV": at most `digits` significant digits, and no zeros at the end.
std::string typesetQuantity(double value, const std::string& unit, int digits = 4);
/// Such as "2.400 000 12 GHz": with the digits that show a change of `step`.
std::string typesetToStep(double value, const std::string& unit, double step);
/// Such as "10⁻⁶".
std::string typesetPowerOfTen(int exponent);

} // namespace sidelobe
