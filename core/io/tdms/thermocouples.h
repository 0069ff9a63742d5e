#pragma once

#include <functional>

namespace sidelobe::io::tdms {

/// Converts microvolts into degrees Celsius, or the other way, with the cold junction at 0 °C. The result is
/// NaN outside the type's range, as for a broken wire. Empty if DAQmx has no type of this code.
std::function<double(double)> thermocouple(double typeCode, bool toMicrovolts);

} // namespace sidelobe::io::tdms
