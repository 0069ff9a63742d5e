#pragma once

#include "core/cpu/chunk_queue.h"
#include "core/cpu/evaluator.h"
#include "core/cpu/loops.h"
#include "core/dsp/fft_plan.h"
#include "core/signal/block_reader.h"

namespace sidelobe {

/// What the threads of a frames job share.
template <class Real>
struct FramePlan {
    explicit FramePlan(const FramesJob& job);

    std::shared_ptr<const FftPlan<Real>> fft;
    FftArray<Real> window; ///< each weight twice for complex samples
};

/// One thread's part of a frames job. It works a segment at a time, so that its arrays stay in the cache.
template <class Real>
class FrameWorker {
public:
    /// There is no reader for a derived channel.
    FrameWorker(const FramesJob& job, const FramePlan<Real>& plan, int64_t maxSegmentSamples,
                const std::optional<BlockReader>& reader, const std::stop_token& stop);

    ChunkResult run(const Chunk& chunk);

    /// The counts of all chunks so far, for each output that is a histogram.
    const std::vector<std::vector<int64_t>>& histograms() const { return histograms_; }
    double readSeconds() const { return evaluation_.readSeconds; }

private:
    StoredSamples read(int64_t first, int64_t end);
    void takeEnvelope(const StoredSamples& samples, int64_t first, ChunkResult& result) const;
    void takeSegment(const StoredSamples& samples, int64_t firstFrame, int frames, ChunkResult& result);
    /// Returns how many frames were finite.
    int transformSegment(const StoredSamples& samples, int frames, int exponent);
    void pool(size_t outputIndex, double scale, ChunkResult::Column& column);

    const FramesJob& job_;
    const FramePlan<Real>& plan_;
    const std::optional<BlockReader>& reader_;
    Evaluation evaluation_;
    SampleSource unscaled_; ///< the derived channel without its zero and gain, which come later
    std::unique_ptr<SlidingWindow> derived_;
    const Loops<Real>& loops_ = loopsFor<Real>();
    FftArray<std::byte> stored_;
    FftArray<Real> windowed_;
    FftArray<Real> bins_;
    FftArray<Real> powerArrays_;
    SegmentPowers<Real> powers_;
    std::vector<std::vector<int64_t>> histograms_;
    std::vector<int64_t> openColumns_; ///< for each output, its latest column in the chunk's result, or -1
};

} // namespace sidelobe
