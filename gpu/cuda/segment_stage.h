#pragma once

#include "core/compute/schedule.h"
#include "gpu/cuda/frame_transform.h"

#include <array>

namespace sidelobe::gpu {

/// The first stage of a frames job: from samples to the powers of each segment, by the fused kernel or around
/// cuFFT. It holds one group of segments at a time.
class SegmentStage {
public:
    SegmentStage(Device& device, const FramesJob& job, const Schedule& schedule, const Control& control);

    const char* path() const { return job_.outputs.empty() ? "" : transform_.path(); }
    int64_t groupSegments() const { return groupSegments_; }

    void carve(Carver& carver);
    void uploadTables() { transform_.uploadTables(); }
    /// Makes these segments the group's from `position` on. `staging` is in use until they are computed.
    void describe(std::span<const Segment> segments, int64_t position, SegmentRecord* staging);
    /// Computes the segments that were described last.
    void run(const Samples& samples, int64_t position);

    /// Waits for the device, and tells whether any segment's frames could not share a scale.
    bool foundDwarfedFrames() const;

    const SegmentRecord* records() const { return records_; }
    const void* powers(Pool pool) const { return powers_[size_t(segmentPool(pool))]; }

private:
    SegmentWork workAt(const Samples& samples, int64_t position) const;
    void survey(const SegmentWork& work, unsigned segments);
    void runBatch(const SegmentWork& work, unsigned segments);

    Device& device_;
    const FramesJob& job_;
    const int32_t maxFrames_;
    FrameTransform transform_;
    int64_t groupSegments_ = 1;
    std::vector<int64_t> batchEdges_; ///< of the described segments, by cuFFT batch

    SegmentRecord* records_ = nullptr;
    double* means_ = nullptr;
    std::array<std::byte*, 3> powers_{};
};

} // namespace sidelobe::gpu
