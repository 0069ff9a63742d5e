#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

// The clock of a signal of two states, from the times at which it changes. Times are in any one unit.

namespace sidelobe {

/// How well runs fit a whole number of symbols each.
struct ClockFit {
    double period = 0;
    double bias = 0;  ///< by how much a run of ones is too long, and one of zeros too short
    double score = 0; ///< 1 for a perfect fit, and about 0 for none
};

/// These take the lengths of runs, negative for those of zeros. They look at the first 128.
ClockFit fitClockAt(std::span<const double> runs, double period);
/// The best fit within 6 % of that period.
ClockFit fitClockNear(std::span<const double> runs, double period);

struct ClockSearch {
    double leastPeriod = 0;
    bool mayBeBiased = true; ///< as pulses often are, and tones seldom
};

/// The longest period that fits well. The shortest runs may have up to four symbols. There must be a run.
ClockFit findClock(std::span<const double> runs, ClockSearch search);

/// The changes of a burst.
struct Changes {
    std::vector<double> times; ///< its start, each change, and its end
    bool startsWithOne = true;
    /// Whether the ends keep time as the changes do.
    bool hasTrueStart = false;
    bool hasTrueEnd = false;

    /// The first runs that lie between true times, as the fits take them.
    std::vector<double> firstRuns() const;
};

struct Sliced {
    std::string symbols;
    std::vector<double> edges; ///< of the first symbols, and one more than there are of those
    double period = 0;         ///< of the straight line that fits the changes best
    double timingError = 0;    ///< the RMS distance of the changes from where they were due, in symbols
    /// Whether a run is so long that the others do not time the clock well enough to count its symbols.
    bool hasUnsureRun = false;
    bool isWhole = true; ///< false if there were more symbols than were asked for
};

struct SliceLimits {
    size_t symbols = 0;
    size_t edges = 0;
};

/// Each symbol has the state that holds in its middle. The clock follows the changes or, with `rigidEdge`,
/// keeps its period and has an edge at that time.
Sliced sliceSymbols(const Changes& changes, ClockFit clock, std::optional<double> rigidEdge,
                    SliceLimits limits);

} // namespace sidelobe
