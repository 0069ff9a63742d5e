#pragma once

#include "core/compute/schedule.h"
#include "gpu/cuda/frame_transform.h"
#include "gpu/cuda/supply.h"

#include <array>

namespace sidelobe::gpu {

/// The first stage of a frames job: from samples to the powers of each segment, by the fused kernel or around
/// cuFFT. It holds one group of segments at a time.
class SegmentStage {
public:
    SegmentStage(Supply& supply, const FramesJob& job, int64_t segmentPoints);

    int64_t maxSegmentSamples() const { return schedule_.maxSegmentSamples(); }

    const char* path() const { return job_.outputs.empty() ? "" : transform_.path(); }
    int64_t groupSegments() const { return groupSegments_; }

    void carve(Carver& carver);
    void uploadTables() { transform_.uploadTables(); }
    /// The next chunk, without its list of segments. They become the group's from `position` on, and lie in
    /// `staging`, which is in use until they are computed.
    std::optional<Chunk> describeNext(int64_t maxSamples, int64_t position, SegmentRecord* staging);
    /// How many segments that chunk has.
    int64_t described() const { return described_; }
    /// Computes the segments that were described last.
    void run(const Samples& samples, int64_t position);

    /// Waits for the device, and tells whether any segment's frames could not share a scale.
    bool foundDwarfedFrames() const;

    const SegmentRecord* records() const { return records_; }
    const void* powers(Pool pool) const { return powers_[size_t(segmentPool(pool))]; }

private:
    struct Batch {
        int32_t segments = 0;
        int32_t frames = 0;
    };

    SegmentWork workAt(const Samples& samples, int64_t position, int64_t count) const;
    int peakParts() const { return peakPartsFor(job_.size() * maxFrames_); }
    void survey(const SegmentWork& work);
    void runBatch(const SegmentWork& work, int64_t frames);

    Device& device_;
    const FramesJob& job_;
    FrameTransform transform_;
    Schedule schedule_;
    const int32_t maxFrames_;
    int64_t groupSegments_ = 1;
    int64_t described_ = 0;
    std::vector<Batch> batches_; ///< of the described segments

    SegmentRecord* records_ = nullptr;
    double* peaks_ = nullptr;
    double* means_ = nullptr;
    std::array<std::byte*, 3> powers_{};
};

} // namespace sidelobe::gpu
