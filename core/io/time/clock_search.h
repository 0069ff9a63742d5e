#pragma once

#include "core/io/time/even_clock.h"

namespace sidelobe::io {

/// What is known before the clock is.
struct ClockHints {
    EvenClock usual;           ///< with the step that most rows have
    double paceSeconds = 1;    ///< the mean step of many rows
    double quantumSeconds = 0; ///< to which the stamps may have been rounded
    bool bunched = false;      ///< the rows share stamps, but are lost singly
};

/// The clock that explains the stamps with the least scatter and the fewest holes. It may still not hold.
ClockFit findClock(const Stamps& stamps, const ClockHints& hints);

} // namespace sidelobe::io
