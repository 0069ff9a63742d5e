#pragma once

#include "core/io/time/gaps.h"
#include "core/io/time/sampling.h"

namespace sidelobe::io {

/// Where the rows come to lie on an even grid. The grid starts again after each gap, within half a sample of
/// its time, so that rows from an even clock keep their values.
class Placement {
public:
    Placement(Input& input, const Stamps& stamps, const Sampling& sampling, double rateHz,
              Recording& recording);

    /// Gives the channel the samples of the grid. They are copied into the cache unless only gaps are added.
    void apply(Channel& channel) const;

    const Gaps& gaps() const { return gaps_; }

    struct Findings {
        int64_t holes = 0; ///< that are filled
        double holeSeconds = 0;
        int64_t crowdedRows = 0; ///< that are left out, as they come no later than the one before
        int64_t resets = 0;
    };
    const Findings& findings() const { return findings_; }

private:
    /// The rows between two gaps.
    struct Stretch {
        SampleRange rows;
        int64_t firstSample = 0; ///< without the gaps
        double at = 0;           ///< in samples, with them
    };

    std::vector<Mark> findStretches(const Stamps& stamps, const Sampling& sampling, double rateHz);
    SampleSource interpolated(const SampleSource& values) const;

    Input& input_;
    double samplesPerStep_;
    Findings findings_;
    std::vector<Stretch> stretches_;
    /// Of each row, in samples from the first of its stretch. None if each row is one sample.
    std::optional<SampleSource> places_;
    int64_t sampleCount_ = 0;
    Gaps gaps_;
};

} // namespace sidelobe::io
