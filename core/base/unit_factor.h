#pragma once

#include <optional>
#include <string>

namespace sidelobe {

/// One spelling for each unit: no spaces or brackets, u for micro, and 2 for a square.
std::string plainSpelling(std::string text);

/// How many of `base` make one `unit`, such as 9.80665 for "g" and "m/s²". None if they measure different
/// things.
std::optional<double> unitFactor(const std::string& unit, const std::string& base);

} // namespace sidelobe
