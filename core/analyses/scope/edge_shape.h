#pragma once

#include "core/analyses/scope/edge_timing.h"

namespace sidelobe {

/// What the edges of one direction look like. Times are in samples.
struct EdgeShape {
    double duration = NAN;      ///< the mean from 10 to 90 %
    double overshoot = NAN;     ///< of the mean edge, against the distance of the levels
    bool someFallShort = false; ///< of 10 or 90 %, though no end cuts them
    /// The deviation of the levels that the edges come to, against the distance of the two.
    double levelSpread = NAN;
    /// The mean edge, from its middle. It goes from 0 to 1 whatever its direction.
    std::vector<double> times;
    std::vector<double> shares;
};

/// Reads the samples about these edges or, if they are very slow, about an even share of them.
EdgeShape shapeOf(const Switching& signal, std::span<const PlacedEdge> edges, const Control& control);

} // namespace sidelobe
