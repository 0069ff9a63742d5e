#pragma once

#include <algorithm>

namespace sidelobe {

/// What two ranges of samples or frames share. Its count is negative if they lie apart.
template <class Range>
constexpr Range overlapOf(Range one, Range other) {
    return {std::max(one.first, other.first), std::min(one.end, other.end)};
}

} // namespace sidelobe
