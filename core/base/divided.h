#pragma once

#include <cstdint>

namespace sidelobe {

/// The quotient, rounded up. `step` is positive, and `count` is greater than `-step`.
constexpr int64_t dividedUp(int64_t count, int64_t step) {
    return (count + step - 1) / step;
}

} // namespace sidelobe
