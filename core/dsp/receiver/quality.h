#pragma once

#include "core/dsp/receiver/tracking.h"

namespace sidelobe::receiver {

/// Why a track is no lock, in the order in which that is found.
enum class Fault { None, TooShort, NoClock, Scattered, Uneven, FewPoints, Levels, Repeated, Turning };

struct Quality {
    Fault fault = Fault::None;
    /// The mean power of the error vectors against the constellation's, with what wrong decisions and the fit
    /// hide of it.
    double error = HUGE_VAL;
    double wrongShare = 0; ///< of the decisions, as the noise predicts it
};

/// Any symbols lie near some points of a dense constellation, so a small error proves no lock.
Quality judge(const Track& track, const Constellation& constellation, const Clock& clock);

} // namespace sidelobe::receiver
