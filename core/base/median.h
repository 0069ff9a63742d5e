#pragma once

#include <algorithm>
#include <span>

namespace sidelobe {

/// The upper of the two in the middle, if their count is even. It reorders the values, which are not empty.
inline double medianOf(std::span<double> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

} // namespace sidelobe
