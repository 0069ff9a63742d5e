#pragma once

#include "core/analyses/cross/channel_pair.h"
#include "core/compute/backend.h"

namespace sidelobe {

/// How far a channel strays from its offset and drift in each block of a selection. A block without samples
/// is NaN.
class Outline {
public:
    /// There are at most 2^18 blocks.
    Outline(Backend& backend, const Channel& channel, SampleRange range, JobReport& report,
            const Control& control);

    int64_t firstSample = 0;
    int64_t blockSamples = 1;
    std::vector<double> levels;

    int64_t count() const { return std::ssize(levels); }
    SampleRange whole() const { return {0, count()}; }
    int64_t sampleAt(int64_t block) const { return firstSample + block * blockSamples; }
    /// Makes NaN of the blocks that a gap between these samples touches.
    void keepOnly(std::span<const SampleRange> stretches);
    /// Block n then holds what lay so many blocks later, or nothing.
    void advance(int64_t blocks);

    // These take blocks, and pass over those that are NaN or lie outside. Of none they give 0.

    double highest(SampleRange blocks) const;
    /// The block that is highest of all.
    int64_t top() const;
    double mean(SampleRange blocks) const;
    double median() const;
    /// The mean of the quietest 32nd.
    double floor() const;

private:
    std::span<const double> within(SampleRange blocks) const;
};

/// Number `index` of so many equal parts. It is never empty.
SampleRange partOf(SampleRange blocks, int64_t index, int64_t parts);

} // namespace sidelobe
