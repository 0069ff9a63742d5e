#pragma once

// Many channels in one reading.

#include "core/compute/summary.h"
#include "core/view/scan.h"

namespace sidelobe {

/// The sums of a range of samples, as far as they have come. Others may read them while they grow.
class LevelTally {
public:
    LevelTally(SampleSource source, SampleRange range);
    /// Of the whole of a longer snapshot. It goes on from a complete one, if no sample of that has changed.
    LevelTally(const LevelTally& earlier, const SampleSource& longer);

    /// Adds that many more samples at most.
    void advance(Backend& backend, int64_t samples, const Control& control);
    const SampleSource& source() const { return source_; }
    bool complete() const { return next_ == range_.end; }
    /// Of the finite samples, with their mean; NaN if there are none.
    double rms() const;
    /// The same without their mean; NaN too if it is lost in the rounding of that.
    double deviation() const;
    int64_t missing() const;

private:
    SampleSource source_;
    SampleRange range_;
    std::atomic<int64_t> next_;
    mutable std::mutex mutex_; ///< guards the two below
    std::array<double, summary::Fields> sums_{};
    int64_t seen_ = 0;
};

/// Takes each scan and each tally about that many samples further, in one pass.
void advanceTogether(Backend& backend, std::span<const std::shared_ptr<Scan>> scans,
                     std::span<const std::shared_ptr<LevelTally>> tallies, int64_t samplesEach,
                     const Control& control);

/// The columns of each channel's envelope, so that those of that many channels stay small.
int64_t envelopeColumnsAmong(size_t channels);

/// Whether an envelope has read all under these pixels, and has a column for each.
bool resolves(const Envelope& envelope, int64_t sampleCount, std::span<const double> pixelEdges);

/// The same, once it is filled.
bool willResolve(const Envelope& envelope, int64_t sampleCount, std::span<const double> pixelEdges);

/// An empty envelope that will resolve these pixels, with margins for a pan if that is quick.
std::shared_ptr<Envelope> envelopeFor(const SampleSource& source, std::span<const double> pixelEdges,
                                      size_t channels);

/// Gives an empty envelope the columns that the full one of an earlier snapshot has settled, if they fit.
void copySettled(Envelope& envelope, const SampleSource& source, const Envelope& earlier,
                 const SampleSource& earlierSource);

/// Fills the rest of the envelope of each source, in one reading.
JobReport fillEnvelopes(Backend& backend, std::span<const SampleSource> sources,
                        std::span<const std::shared_ptr<Envelope>> envelopes, const Control& control);

} // namespace sidelobe
