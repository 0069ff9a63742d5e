#pragma once

// The attributes with which netCDF, CF and NWB change what an array's numbers mean.

#include "core/io/arrays/container.h"

namespace sidelobe::io {

/// Gives the arrays their scales, and makes NaN of the numbers that stand for none.
void applyConventions(Input& input, std::vector<Array>& arrays, const std::vector<Setting>& settings);

/// What netCDF fills a variable of that type with, unless told otherwise. Bytes have every value.
std::optional<double> netcdfFill(NumberType type);

} // namespace sidelobe::io
