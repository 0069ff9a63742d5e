#pragma once

#include "core/cpu/chunk_queue.h"
#include "core/cpu/frame_fft.h"
#include "core/cpu/sample_buffer.h"
#include "core/cpu/spares.h"

namespace sidelobe {

/// What the threads of a frames job share.
template <class Real>
struct SharedFrames {
    const FramesJob& job;
    std::shared_ptr<const FramePlan<Real>> plan; ///< null if the job has no outputs
    std::stop_token stop;
    std::optional<BlockReader> reader; ///< none for a derived channel
    Spares<FftArray<Real>> spares;     ///< for powers in the FFT's order
};

/// One thread's part of a frames job. It takes a segment a few frames at a time, so that their samples stay
/// in the cache.
template <class Real>
class FrameWorker {
public:
    FrameWorker(SharedFrames<Real>& shared, const ChunkQueue& queue);

    ChunkResult run(const Chunk& chunk);

    /// The counts of all chunks so far, for each output that is a histogram.
    const std::vector<std::vector<int64_t>>& histograms() const { return histograms_; }
    double readSeconds() const { return evaluation_.readSeconds; }

private:
    /// None if they all lie in a gap. The envelope takes those that it has not had yet.
    std::optional<StoredSamples> read(SampleRange range);
    void takeEnvelope(const StoredSamples& samples, int64_t first);
    void takeFrames(const StoredSamples& samples, int frames);
    /// Changes the block scale unless it suits these peaks.
    void scaleFor(const Peaks& peaks, NumberType type);
    /// Joins the powers so far to the outputs' columns.
    void pool();
    void poolInto(size_t outputIndex, const Real* powers);

    SharedFrames<Real>& shared_;
    const FramesJob& job_ = shared_.job;
    const ChunkQueue& queue_;
    const Loops<Real>& loops_ = loopsFor<Real>();
    const int pieceFrames_;
    Evaluation evaluation_;
    std::optional<SampleBuffer> samples_;
    std::optional<FrameFft<Real>> fft_;
    std::array<std::optional<FftArray<Real>>, 3> powers_; ///< by Pool, for those that the outputs need
    std::shared_ptr<FftArray<Real>> ordered_;
    std::vector<std::vector<int64_t>> histograms_;

    const Chunk* chunk_ = nullptr;
    ChunkResult result_;
    int64_t envelopeAt_ = 0;
    std::vector<int64_t> openColumns_; ///< for each output, its latest column in the chunk's result, or -1

    int64_t firstFrame_ = 0; ///< of the segment
    int finiteFrames_ = 0;   ///< that the powers hold
    int exponent_ = 0;       ///< of their block scale
};

} // namespace sidelobe
