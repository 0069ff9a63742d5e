#pragma once

// Rows from an even clock may be stamped late, coarsely or in batches, and some may be lost. A stamp is never
// early, so the earliest ones of any few rows, their floor, follow that clock. Lateness passes, while a lost
// row lifts the floor by a step for good.

#include "core/io/time/stamps.h"

namespace sidelobe::io {

/// All but the step are in rows or steps.
struct EvenClock {
    double stepSeconds = 1;
    int64_t window = 32;     ///< within which some row is on time
    double leastRise = 0.75; ///< of the floor, for a row to count as lost
    double lateness = 0;     ///< that the latest row of a window has
};

/// How stamps lie about the ticks of a clock. Times are in steps.
struct ClockFit {
    EvenClock refined;
    bool holds = false; ///< the stamps keep to it, and do not wander off as real jitter does
    double height = 0;  ///< of the mean stamp over its floor
    int64_t resets = 0;
};

/// Gives each row the number of its tick, from 0, and hands that to `use`.
ClockFit countTicks(const Stamps& stamps, const EvenClock& clock,
                    const std::function<void(double)>& use = {});

} // namespace sidelobe::io
