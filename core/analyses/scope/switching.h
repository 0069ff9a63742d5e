#pragma once

#include "core/analyses/timing/float_reader.h"
#include "core/analyses/timing/overview.h"
#include "core/dsp/timing/state_levels.h"

namespace sidelobe {

/// A change from one state to the other.
struct Edge {
    double at = 0; ///< the sample at which it is half way
    bool rises = false;
    bool follows = false; ///< whether nothing is missing since the edge before it
};

/// The selection of a real channel that switches between two levels.
class Switching {
public:
    /// Takes a pass, and throws noAnswer() unless there are two levels. `measuring` must outlive it.
    Switching(Measuring& measuring, const Control& control);

    const Overview& overview() const { return overview_; }
    const FloatSource& source() const { return source_; }
    /// The state levels, as the source gives them.
    Interval levels() const { return {levels_.low.mode, levels_.high.mode}; }
    /// The deviation of the low state, against the distance of the two.
    double noiseShare() const { return levels_.low.floorDeviation / levels().size(); }
    /// A value of the source, in the channel's unit.
    double valueOf(double scaled) const;

    /// Takes another pass, and gives `take` the edges in order, some at a time.
    void findEdges(const Control& control, const std::function<void(std::span<const Edge>)>& take) const;

private:
    Measuring& measuring_;
    Overview overview_;
    FloatSource source_;
    StateLevels levels_;
};

} // namespace sidelobe
