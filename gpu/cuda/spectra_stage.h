#pragma once

#include "core/compute/products_job.h"
#include "gpu/cuda/feed.h"
#include "gpu/cuda/frame_transform.h"

namespace sidelobe::gpu {

/// The first stage of a products job: the spectra of every source, for a chunk of frames at a time.
class SpectraStage {
public:
    SpectraStage(Supply& supply, const ProductsJob& job, int64_t segmentPoints);

    const FrameTransform& transform() const { return transform_; }
    int64_t chunkFrames() const { return chunkFrames_; }
    int64_t chunkSegments() const { return (chunkFrames_ + segmentFrames_ - 1) / segmentFrames_; }
    std::optional<size_t> ring() const;

    /// Nothing may be borrowed for the job after this.
    void carve(Carver& carver);
    void prepare();
    /// Queues at most chunkFrames() frames, and starts the timer.
    SpectraWork run(int64_t firstFrame, int64_t frames, DeviceTimer& computing);

private:
    int64_t framePitch() const { return (job_.bins() + squareBins - 1) / squareBins * squareBins; }
    int64_t sourcePitch() const { return chunkFrames_ * framePitch(); }
    int peakParts() const { return peakPartsFor(job_.size() * segmentFrames_); }
    int64_t mostFrames(const Supply& supply) const;
    SegmentWork workOf(size_t source, const Samples& samples, int32_t segments) const;
    /// For the sources from `first` on.
    void transformSources(SpectraWork work, size_t first, const std::vector<SegmentWork>& sources);

    Device& device_;
    const ProductsJob& job_;
    FrameTransform transform_;
    int32_t segmentFrames_ = 1;
    int64_t chunkFrames_ = 1;
    std::vector<std::unique_ptr<Feed>> feeds_;

    SegmentWork* sources_ = nullptr;
    SegmentRecord* records_ = nullptr;
    double* peaks_ = nullptr;
    double* means_ = nullptr;
    std::byte* spectra_ = nullptr;
};

} // namespace sidelobe::gpu
