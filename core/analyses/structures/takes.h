#pragma once

#include "core/analyses/structures/hits.h"
#include "core/analyses/structures/samples_in.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {

/// What one response has of one hit.
struct Take {
    Flaw flaw = Flaw::None;
    int64_t samples = 0; ///< from the start of the hit's room, without a gap or a knock
};

/// A response channel, at the times of the force's samples.
struct Sensor {
    Measuring reading;
    int64_t firstSample = 0; ///< of the force, where the channel starts
    std::vector<Take> takes; ///< one for each hit
    double step = HUGE_VAL;  ///< the least change from one sample to the next

    /// The range is in the force's samples.
    std::vector<double> samples(SampleRange range) {
        return samplesIn(reading, {range.first - firstSample, range.end - firstSample});
    }
    int accepted() const { return int(std::ranges::count(takes, Flaw::None, &Take::flaw)); }
};

/// Fills in the takes, and gives the frame that holds most of their samples. It is 0 if none was accepted.
int64_t inspect(std::span<const HammerHit> hits, std::span<Sensor> sensors, const Control& control);

} // namespace sidelobe
