#pragma once

#include "core/compute/control.h"
#include "core/compute/job_report.h"
#include "core/signal/recording.h"

namespace sidelobe {

/// Where the samples of a range are NaN or infinite. Both lists are in order.
struct Missing {
    /// The runs that are too long to bridge, or that lie at an end of the range.
    std::vector<SampleRange> gaps;
    /// The other runs. Those that lie close are joined, with the samples between them.
    std::vector<SampleRange> holes;
    int64_t gapSamples = 0;
    int64_t holeSamples = 0;

    int64_t count() const { return gapSamples + holeSamples; }
    /// What the gaps leave of a range.
    std::vector<SampleRange> stretchesOf(SampleRange range) const;
};

/// Holes are joined if fewer than `apart` samples lie between them, so every frame of that size which meets a
/// joined hole misses a sample.
Missing findMissing(const SampleSource& source, SampleRange range, int64_t apart,
                    const Control& control = {});

/// Says how many samples were bridged, and how many left out, if any were.
void warnOfMissing(const Channel& channel, const Missing& missing, JobReport& report);

} // namespace sidelobe
