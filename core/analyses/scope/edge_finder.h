#pragma once

#include "core/analyses/scope/switching.h"

namespace sidelobe {

/// A change from one state to the other.
struct Edge {
    double at = 0; ///< the sample at which it is half way
    bool rises = false;
    bool follows = false; ///< whether nothing is missing since the edge before it
};

/// Takes a pass, and gives `take` the edges in order, some at a time. Returns the count of the runts, which
/// leave a state by nearly half of the amplitude and come back without an edge.
int64_t findEdges(const Switching& signal, const Control& control,
                  const std::function<void(std::span<const Edge>)>& take);

} // namespace sidelobe
