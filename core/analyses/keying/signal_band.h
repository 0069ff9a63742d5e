#pragma once

#include "core/analyses/timing/overview.h"

// Frequencies are in cycles per sample.

namespace sidelobe {

/// Where the signals of a selection lie.
struct SignalBand {
    Overview overview;
    /// From the lowest to the highest frequency at which something rises out of the noise. Steady tones count
    /// only if there is nothing else.
    std::optional<Interval> raised;
    Interval core;              ///< the part of that within 10 dB of the strongest
    std::vector<double> steady; ///< the tones that were left out
    double noisePower = 0;      ///< over the whole rate
    double binWidth = 0;
    std::vector<SampleRange> active;  ///< the parts of the selection in which something is raised, in order
    std::vector<SampleRange> busiest; ///< a few parts of the selection, the strongest first
};

/// From the highest and the mean spectrum, in one pass. Only `usable` is looked at.
SignalBand findSignalBand(Measuring& measuring, const Channel& channel, SampleRange range, Interval usable,
                          const Control& control);

} // namespace sidelobe
