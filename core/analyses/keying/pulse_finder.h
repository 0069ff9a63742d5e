#pragma once

#include "core/analyses/keying/probe.h"

namespace sidelobe {

/// Its times, amplitude and angles are those of the demodulator.
struct Pulse {
    Interval times;
    bool isCut = false;   ///< by a gap or an end of the selection
    bool follows = false; ///< whether nothing is missing since the pulse before it
    double amplitude = 0;
    /// The line that fits its frequency: the times that it was fitted over, its middle, and its slope.
    Interval fitted;
    double angle = NAN;
    double slope = NAN;
};

struct PulseSearch {
    Smoothing smoothing;
    Gate gate;
    int64_t marginCells = 0; ///< how far a piece of the work looks beyond its ends
};

/// `threshold` is an amplitude that stands for the gate which would be found.
PulseSearch pulseSearchFor(const Probe& probe, std::optional<double> threshold);

/// Goes through the whole selection, and gives `take` each pulse in order.
JobReport findPulses(const Demodulator& demodulator, const PulseSearch& search, const Control& control,
                     const std::function<void(const Pulse&)>& take);

} // namespace sidelobe
