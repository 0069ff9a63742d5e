#pragma once

// The clock and the carrier, found without decisions as lines in a spectrum.

#include "core/dsp/receiver/waveform.h"

namespace sidelobe::receiver {

struct Clock {
    double rate = 0;
    double tick = 0;       ///< the time of one symbol
    double prominence = 0; ///< the power of its line over the noise beside it
    double depth = 0;      ///< the line's share of the signal's power

    std::vector<double> ticksIn(Interval times) const;
};

/// From the ripple of the power (Oerder and Meyr), among those symbol rates.
Clock findClock(const Fourier& fourier, const Waveform& waveform, Interval times, Interval rates);

struct Carrier {
    double turnsPerSymbol = 0; ///< within half a turn over the constellation's symmetry
    double phase = 0;          ///< at the first symbol
    double gain = 0;           ///< that brings the symbols to a power of 1
    double prominence = 0;
};

/// From the symbols, raised to the power that takes their modulation away.
Carrier findCarrier(const Fourier& fourier, const Waveform& waveform, std::span<const double> ticks,
                    const Constellation& constellation);

} // namespace sidelobe::receiver
