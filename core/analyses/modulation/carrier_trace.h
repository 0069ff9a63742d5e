#pragma once

#include "core/analyses/modulation/carrier_search.h"
#include "core/dsp/decade_spectra.h"

namespace sidelobe {

/// What the phase and the amplitude of a carrier did.
struct CarrierTrace {
    double offsetHz = 0; ///< its mean frequency, without the channel's centre
    double driftHzPerSecond = 0;
    double amplitude = 0;
    SampleRange stretch; ///< the guess's, less any end at which the carrier is lost
    Interval seconds;
    Interval offsetsHz;      ///< that can be measured
    double cleanHz = 0;      ///< up to which a recorder's filter is unlikely to show
    bool isNarrowed = false; ///< whether noise or another signal set the top of those offsets
    /// Of the phase in radians, as the real part, and of the relative amplitude. They are by hertz.
    std::vector<SpectrumStage> stages;
    /// Against time, less `offsetHz`.
    PlotTrace frequency;
};

/// Takes the widest band about the carrier in which that rules the phase. `wantedHz` are the offsets that
/// matter, from 0 or up to infinity if they are left open.
CarrierTrace traceCarrier(Measuring& measuring, const CarrierGuess& guess, Interval wantedHz);

} // namespace sidelobe
