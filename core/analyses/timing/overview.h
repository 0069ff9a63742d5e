#pragma once

#include "core/analyses/measuring.h"
#include "core/spectra/extremes.h"

#include <complex>

namespace sidelobe {

/// What one quick pass tells of a selection.
struct Overview {
    FramesResult frames; ///< with the outputs that the job had
    Extremes extremes;
    std::array<Interval, 2> values; ///< from the least to the greatest I, and Q
    /// The selection in up to 4096 parts, those with the widest swing first.
    std::vector<SampleRange> liveliest;
    int threads = 1; ///< that the user allows

    /// The greatest distance of I or Q from that point.
    double reachFrom(std::complex<double> point) const;
};

/// Runs the job, which may have no outputs, with the envelope of the range beside it. Throws if no sample is
/// finite.
Overview overviewOf(Measuring& measuring, FramesJob job, SampleRange range, const Control& control);

/// Looks for clipping, which puts only these keys in doubt.
void checkExtremesOf(Measuring& measuring, const Overview& overview, const std::vector<std::string>& keys);

/// `count` samples of `all` about the middle of `place`, or as many as there are.
SampleRange rangeAbout(SampleRange place, int64_t count, SampleRange all);

} // namespace sidelobe
