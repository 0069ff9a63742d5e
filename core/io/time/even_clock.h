#pragma once

// Rows from an even clock may be stamped late, coarsely or in batches, and some may be lost. A stamp is never
// early, so the earliest ones of any few rows, their floor, follow that clock. Lateness passes, while a lost
// row lifts the floor by a step for good.

#include "core/io/time/stamps.h"

#include <cmath>

namespace sidelobe::io {

/// Rows that arrive together, and are lost together.
struct Packets {
    double apartSeconds = -HUGE_VAL; ///< a shorter step lies within a packet
    int64_t rows = 1;                ///< of a small one
    bool whole = true;               ///< they all have as many, unless several arrive at once
};

/// All but the step are in packets, or in the time that one takes. A packet is usually one row.
struct EvenClock {
    double stepSeconds = 1;
    int64_t window = 32;     ///< within which some row is on time
    double leastRise = 0.75; ///< of the floor, for a row to count as lost
    double lateness = 0;     ///< that the latest row of a window has
    Packets packets;
};

/// How stamps lie about the ticks of a clock. Times are in packets.
struct ClockFit {
    EvenClock refined;
    bool holds = false;        ///< the stamps keep to it, and do not wander off as real jitter does
    double height = 0;         ///< of the mean stamp over its floor
    double scatterSeconds = 0; ///< RMS, about the line
    int64_t packets = 0;
    int64_t holes = 0; ///< but for the pauses
    int64_t resets = 0;
};

/// Hands over the last stamp of each packet, and its rows. Returns how often the clock was set back.
int64_t forEachPacket(const Stamps& stamps, double apartSeconds,
                      const std::function<void(double, int64_t)>& use);

/// Gives each row the number of its tick, from 0, and hands that to `use`.
ClockFit countTicks(const Stamps& stamps, const EvenClock& clock,
                    const std::function<void(double)>& use = {});

} // namespace sidelobe::io
