#pragma once

#include "core/compute/control.h"
#include "core/spectra/selection.h"

#include <complex>

namespace sidelobe {

/// Of the finite samples, DC included. The values are NaN if there is none.
struct Statistics {
    double min = 0; ///< of I and Q alike, for a complex channel
    double max = 0;
    std::complex<double> mean;
    double rms = 0; ///< of the magnitude
    int64_t finiteSamples = 0;
    int64_t nonFiniteSamples = 0;
    int64_t clippedSamples = 0; ///< at or past the channel's clipLevel, in I or Q
};

/// One streamed pass in double on the CPU, on `threads` cores or on all. The result does not depend on that.
Statistics computeStatistics(const Channel& channel, SampleRange range, const Control& control = {},
                             int threads = 0);

} // namespace sidelobe
