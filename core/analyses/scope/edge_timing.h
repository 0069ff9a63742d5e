#pragma once

#include "core/analyses/scope/edge_finder.h"
#include "core/dsp/timing/tally.h"

// Times are in samples.

namespace sidelobe {

/// An edge, and the times of those beside it. They are infinite where there is none.
struct PlacedEdge {
    double at = 0;
    bool rises = false;
    Interval between{-HUGE_VAL, HUGE_VAL};
};

/// What the edges of one direction tell of the period.
class Periods {
public:
    void add(double at);
    /// No period reaches across this.
    void interrupt();

    const Tally& lengths() const { return lengths_; }
    /// False for data, and for a clock with a pause, a missing pulse or a glitch.
    bool areAlike() const { return !(lengths_.greatest() > 1.5 * lengths_.least()); }
    /// The slope of the straight lines that fit the edges' times best or, unless the periods are alike, the
    /// mean of those near the median. interrupt() must follow the last edge.
    double usual() const { return areAlike() ? products_ / squares_ : lengths_.meanNearMedian(0.1); }
    /// The RMS difference of each period from the one before.
    double cycleToCycle() const { return std::sqrt(changeSquares_ / changes_); }

private:
    /// Since the last interruption.
    struct Chain {
        double count = 0;
        double first = 0;
        double last = 0;
        double period = NAN;
        double times = 0;
        double products = 0;
    };

    Chain chain_;
    Tally lengths_;
    double products_ = 0;
    double squares_ = 0;
    double changes_ = 0;
    double changeSquares_ = 0;
};

struct EdgeTiming {
    /// These are for falling and for rising edges.
    std::array<int64_t, 2> counts{};
    std::array<Periods, 2> periods;
    std::array<Thinned<PlacedEdge>, 2> some{Thinned<PlacedEdge>(1024), Thinned<PlacedEdge>(1024)};
    /// For the low and for the high state: how often it was seen whole, and for how long in all.
    std::array<double, 2> stays{};
    std::array<double, 2> stayed{};
    int64_t runts = 0;

    /// Those of the rising edges, unless only the falling ones have a period.
    size_t timedDirection() const { return periods[1].lengths().count() > 0 ? 1 : 0; }
    double meanStay(size_t state) const { return stayed.at(state) / stays.at(state); }
};

EdgeTiming timeEdges(const Switching& signal, const Control& control);

} // namespace sidelobe
