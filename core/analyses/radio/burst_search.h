#pragma once

#include "core/analyses/radio/bursts.h"

namespace sidelobe {

struct BurstSearch {
    std::vector<Burst> bursts; ///< not yet joined
    /// The frame and the ratio to the floor of each stretch's strongest cell.
    std::vector<std::pair<double, double>> outline;
};

/// Looks at every frame of the job for cells at `threshold` times the floor, in bounded memory. The frames
/// cover the ends of the selection, and the samples about those that are missing. Cells are cut down to
/// the `ceiling` of their bin, if there is one.
BurstSearch searchBursts(Measuring& measuring, const FramesJob& job, const Missing& missing,
                         const NoiseFloor& floor, double threshold, std::span<const double> ceiling = {});

} // namespace sidelobe
