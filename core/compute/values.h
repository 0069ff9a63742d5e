#pragma once

#include <memory>
#include <vector>

namespace sidelobe {

/// An allocator that leaves new numbers unset.
template <class Number>
struct UnsetAllocator : std::allocator<Number> {
    void construct(Number* /*place*/) noexcept {}
};

/// A vector whose resize() does not write zeros. For a large picture, that would take half as long as all of
/// the GPU's FFTs.
using Values = std::vector<double, UnsetAllocator<double>>;

} // namespace sidelobe
