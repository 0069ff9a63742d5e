#pragma once

#include "core/analyses/keying/probe.h"

// What is learnt from a probe before pulses are sought.

namespace sidelobe {

struct PulseSearch {
    Smoothing smoothing;
    Gate gate;
    int64_t marginCells = 0; ///< how far a piece of the work looks beyond its ends
};

/// Of a demodulator, without a transient at an end that would hide all the pulses.
Probe pulseProbeOf(const Demodulator& demodulator);

/// `threshold` is an amplitude that stands for the gate which would be found.
PulseSearch pulseSearchFor(const Probe& probe, std::optional<double> threshold);

/// A trace whose upper level is the one near 0 has pulses that go down. So has one that rests high: it stays
/// there for longer at an end than between any two dips.
bool pulsesGoDown(const Probe& probe);

/// A filter blurs the flanks, and might cut a wide chirp whose spectrum passes for the noise.
bool pulsesNeedFilter(Measuring& measuring, const Tuning& tuning);

} // namespace sidelobe
