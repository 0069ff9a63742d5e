#pragma once

#include "core/io/time/even_clock.h"
#include "core/io/time/time_axis.h"

namespace sidelobe::io {

/// How the rows of a column of stamps were sampled.
struct Sampling {
    double stepSeconds = 1;
    /// None if they were taken at uneven times, which the stamps give.
    std::optional<EvenClock> clock;
};

/// `timing` is that of the same stamps, and must have a rate.
Sampling findSampling(const Stamps& stamps, const Timing& timing);

} // namespace sidelobe::io
