#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sidelobe::capi {

/// No array is larger, and a size up to this leaves room for sums.
constexpr int64_t mostArrayBytes = int64_t(1) << 56;

inline bool overlap(std::span<const std::byte> one, std::span<const std::byte> other) {
    const auto first = reinterpret_cast<uintptr_t>(one.data());
    const auto second = reinterpret_cast<uintptr_t>(other.data());
    return first < second + other.size() && second < first + one.size();
}

} // namespace sidelobe::capi
