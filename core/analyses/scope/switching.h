#pragma once

#include "core/analyses/timing/float_reader.h"
#include "core/analyses/timing/overview.h"
#include "core/dsp/timing/state_levels.h"

namespace sidelobe {

/// The selection of a real channel that switches between two levels.
class Switching {
public:
    /// Takes a pass, and throws noAnswer() unless there are two levels. `measuring` must outlive it.
    Switching(Measuring& measuring, const Control& control);

    Measuring& measuring() const { return measuring_; }
    const Overview& overview() const { return overview_; }
    const FloatSource& source() const { return source_; }
    /// The state levels, as the source gives them.
    Interval levels() const { return {levels_.low.mode, levels_.high.mode}; }
    /// The deviation of the low state, against the distance of the two.
    double noiseShare() const { return levels_.low.floorDeviation / levels().size(); }
    /// The part of that which changes from sample to sample, unlike the slope of a triangle.
    double roughShare() const { return std::min(noiseShare(), roughness_ / levels().size()); }
    /// A value of the source, in the channel's unit.
    double valueOf(double scaled) const;

private:
    Measuring& measuring_;
    Overview overview_;
    FloatSource source_;
    StateLevels levels_;
    double roughness_ = 0;
};

} // namespace sidelobe
