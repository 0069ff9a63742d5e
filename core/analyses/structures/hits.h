#pragma once

#include "core/analyses/measuring.h"

namespace sidelobe {

/// Why a hit is left out.
enum class Flaw { None, DoubleHit, ForceOverload, ResponseOverload, NoPulse, CutOff, Missing };

/// "accepted", or the reason.
const char* nameOf(Flaw flaw);

/// A blow with its bounces, in the force's samples.
struct HammerHit {
    SampleRange pulses;
    int64_t peakSample = 0;
    double peak = 0; ///< from the level at rest, with its sign
    /// From just before it to the next hit, a gap or the end.
    SampleRange room;
    int64_t quietFrom = 0; ///< since when there was no hit
    Flaw flaw = Flaw::None;
};

struct Hits {
    std::vector<HammerHit> hits;
    PlotTrace force; ///< its magnitude against time, for a picture
};

/// In the channel and the range of `force`. Throws if there is none.
Hits findHits(Measuring& force, const Control& control);

} // namespace sidelobe
