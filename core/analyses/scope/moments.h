#pragma once

#include "core/analyses/measuring.h"

namespace sidelobe {

/// Of the finite samples of a real channel, or of the magnitudes of a complex one.
struct Moments {
    double min = 0;
    double max = 0;
    double mean = 0;
    double deviation = 0; ///< the RMS value about the mean
    double kurtosis = 0;  ///< 3 for Gaussian noise

    double crestFactor() const { return std::max(max - mean, mean - min) / deviation; }
};

/// One pass over the selection, in double on the CPU. It warns of missing samples, and throws if all are.
Moments takeMoments(Measuring& measuring);

} // namespace sidelobe
