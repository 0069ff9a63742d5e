#pragma once

#include "core/compute/products_job.h"
#include "core/cpu/evaluator.h"
#include "core/cpu/frame_fft.h"
#include "core/signal/block_reader.h"

#include <array>

namespace sidelobe {

inline constexpr int mostSpectraFrames = 32;

/// The spectra of a few frames in a row of one channel, laid out as BlockedSpectra.
template <class Real>
struct SegmentSpectra {
    SegmentSpectra(int64_t bins, int slots) : data(BlockedSpectra<Real>::numbersFor(bins, slots)) {}

    FftArray<Real> data;
    /// What undoes each frame's block scale and applies the gain. It is NaN for a frame that is left out.
    std::array<double, mostSpectraFrames> scales{};
};

/// What the threads of a products job share.
template <class Real>
struct SpectraPlan {
    SpectraPlan(const ProductsJob& job, int segmentFrames);

    const ProductsJob& job;
    const int64_t bins;
    const int slots;                                    ///< the most frames of a segment
    std::array<std::optional<FramePlan<Real>>, 2> ffts; ///< for real sources, and for complex ones
    std::vector<std::optional<BlockReader>> readers;    ///< none for a derived channel
    std::vector<SampleSource> unscaled;                 ///< the derived channels, whose gains come later
};

/// One thread's arrays for making the spectra of a products job.
template <class Real>
class SpectraMaker {
public:
    SpectraMaker(const SpectraPlan<Real>& plan, const std::stop_token& stop);

    void make(size_t source, int64_t firstFrame, int frames, SegmentSpectra<Real>& spectra);
    double readSeconds() const { return evaluation_.readSeconds; }

private:
    StoredSamples read(size_t source, int64_t first, int64_t end);
    /// Returns the frame's entry of SegmentSpectra::scales.
    double transform(const SampleSource& source, const StoredSamples& frame, int exponent);

    const SpectraPlan<Real>& plan_;
    const Loops<Real>& loops_ = loopsFor<Real>();
    Evaluation evaluation_;
    /// The derived channels that were read last, the latest at the end.
    std::vector<std::pair<size_t, std::unique_ptr<SlidingWindow>>> derived_;
    Values stored_;
    std::array<std::optional<FrameFft<Real>>, 2> ffts_;
    FftArray<Real> bins_;
};

} // namespace sidelobe
