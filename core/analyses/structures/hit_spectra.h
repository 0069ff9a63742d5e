#pragma once

#include "core/analyses/structures/takes.h"
#include "core/dsp/modal/pole_model.h"

namespace sidelobe {

/// How the frames are prepared once the poles are known.
struct Cleaning {
    /// The poles, per sample. What still rings with them from before a hit is taken out, and a take that is
    /// shorter than the frame is continued with them.
    std::vector<modal::Complex> rates;
    double windowPerSample = 0; ///< both channels are multiplied by exp(-this n)
};

/// H1 over the accepted hits, with the force's power as its drive.
struct Averages {
    std::vector<modal::Response> responses;
    std::vector<std::vector<double>> coherences; ///< NaN of one hit
};

/// The first `bins` bins. Without cleaning it takes only the takes that fill a frame, as they are: those have
/// the structure's own poles, however they are cut off and whatever still rings in them.
Averages averageHits(Measuring& force, std::span<const HammerHit> hits, std::span<Sensor> sensors,
                     int64_t frame, int64_t bins, const std::optional<Cleaning>& cleaning,
                     const Control& control);

/// How many bins the accepted hits excite, up to where their power has fallen by 30 dB.
int64_t excitedBins(Measuring& force, std::span<const HammerHit> hits, int64_t frame);

} // namespace sidelobe
