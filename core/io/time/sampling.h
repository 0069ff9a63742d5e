#pragma once

#include "core/io/time/even_clock.h"
#include "core/io/time/time_axis.h"

namespace sidelobe::io {

/// How the rows of a column of stamps were sampled.
struct Sampling {
    double stepSeconds = 1;
    /// None if they were taken at uneven times, which the stamps give.
    std::optional<EvenClock> clock;
    /// The step where they come fastest, if the rate changes. The grid must be as fine.
    std::optional<double> finestSeconds;
    int64_t holes = 0; ///< that the clock finds, but for the pauses
};

/// `timing` is that of the same stamps, and must have a rate. `exact` says that they are not rounded to their
/// usual step. Nothing if rows share stamps that keep to no clock.
std::optional<Sampling> findSampling(const Stamps& stamps, const Timing& timing, bool exact);

} // namespace sidelobe::io
