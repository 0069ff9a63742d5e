#pragma once

#include "core/analyses/keying/pulse_search.h"

namespace sidelobe {

/// Its times, amplitude and angles are those of the demodulator.
struct Pulse {
    Interval times;
    bool isCut = false;   ///< by a gap or an end of the selection
    bool follows = false; ///< whether nothing is missing since the pulse before it
    bool hasNull = false; ///< whether the carrier only dips, and does not rest, before it or within it
    bool goesOn =
        false; ///< whether its phase reverses in that dip, which makes it a chip of the pulse before
    double amplitude = 0;
    /// The line that fits its frequency: the times that it was fitted over, its middle, and its slope.
    Interval fitted;
    double angle = NAN;
    double slope = NAN;
};

/// Goes through the whole selection, and gives `take` each pulse in order.
JobReport findPulses(const Demodulator& demodulator, const PulseSearch& search, const Control& control,
                     const std::function<void(const Pulse&)>& take);

} // namespace sidelobe
