#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sidelobe {

/// What goes before the numbers of a float64 or complex128 array in C order.
std::string npyHeader(const std::vector<int64_t>& shape, bool complex);

} // namespace sidelobe
