#pragma once

#include "core/analyses/measuring.h"

#include <complex>

namespace sidelobe {

/// A carrier as the spectrum shows it. Frequencies are in cycles per sample, without the channel's centre.
struct CarrierGuess {
    double frequency = 0;
    double toStronger = HUGE_VAL; ///< the distance to a stronger signal
    /// That to a signal which is no sideband, and strong enough to bend the phase out of shape.
    double toNeighbour = HUGE_VAL;
    SampleRange stretch;     ///< the longest without a gap
    std::complex<double> dc; ///< the offset to take out, which is neither the carrier nor a sideband of it
};

/// The strongest, or the one near `carrier`. It raises the doubts `clipped` and `missing`.
CarrierGuess guessCarrier(Measuring& measuring);

} // namespace sidelobe
