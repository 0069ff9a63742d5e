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
    Interval main;              ///< and the part within 6 dB
    std::vector<double> steady; ///< the tones that were left out
    double noisePower = 0;      ///< over the whole rate
    double binWidth = 0;
    std::vector<double> highest; ///< the power of each bin at its highest; 0 unless that is raised
    double firstBin = 0;
    std::vector<SampleRange> active;  ///< the parts of the selection in which something is raised, in order
    std::vector<SampleRange> busiest; ///< a few parts of the selection, the strongest first

    /// Whether what is strongest within that band goes on beyond an end of it, or spills in from there.
    bool isCutBy(Interval band) const;
    /// Leaves out the harmonics that clipping I and Q gives the strongest signal, if they lie apart from it.
    /// Returns whether the third does.
    bool avoidHarmonics();
};

/// From the highest and the mean spectrum, in one pass. Only `usable` is looked at.
SignalBand findSignalBand(Measuring& measuring, const Channel& channel, SampleRange range, Interval usable,
                          const Control& control);

} // namespace sidelobe
