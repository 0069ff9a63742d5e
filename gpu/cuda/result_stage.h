#pragma once

#include "core/compute/frames_result.h"
#include "gpu/cuda/segment_stage.h"

namespace sidelobe::gpu {

/// The second stage of a frames job: the result array on the device, and all that joins it.
class ResultStage {
public:
    ResultStage(Device& device, const FramesJob& job, const SegmentStage& segments);

    void carve(Carver& carver);
    /// Uploads the edges and empties the result.
    void begin();
    /// Joins the first `segmentCount` segments of the group, which hold these frames.
    void poolGroup(int64_t segmentCount, int64_t firstFrame, int64_t endFrame);
    void widenEnvelope(const Samples& samples, int64_t firstSample, int64_t endSample);
    /// Leaves the result complete, but for the envelope's zero and gain.
    void finish();

    const double* data() const { return result_; }
    const FramesLayout& layout() const { return layout_; }

private:
    Device& device_;
    const FramesJob& job_;
    const SegmentStage& segments_;
    const FramesLayout layout_;

    std::vector<int64_t> edges_; ///< all lists of the job, to cross the bus as one
    int64_t* deviceEdges_ = nullptr;
    double* result_ = nullptr;
    int32_t* columnSegments_ = nullptr;
    std::vector<double*> carries_; ///< two rows for each output, which take turns
    std::vector<PoolWork> outputs_;
};

} // namespace sidelobe::gpu
