#pragma once

#include "gpu/cuda/stage.h"

namespace sidelobe::gpu {

/// Gives a job the samples of one source a chunk at a time, and computes them if it is derived.
class Feed {
public:
    /// How a job goes through its source.
    struct Course {
        SampleRange range;
        int64_t leastSamples = 1; ///< that a chunk must have room for
        bool sparse = false;
    };

    Feed(Supply& supply, const SampleSource& source, Precision precision, const Course& course);

    void carve(Carver& carver);
    /// After the supply.
    void prepare() { root_->prepare(); }

    /// The ring that it streams through, if any. Jobs that share one must keep in step.
    std::optional<size_t> ring() const;
    /// Whether a chunk lasts beyond the job's turn.
    bool lasts() const { return !derived_ && !ring(); }
    /// Whether the whole course is on the device, so that a chunk may have any length.
    bool isResident() const { return !derived_ && context_.supply.holds(context_.stored.front(), range_); }
    /// Short enough to keep the bus and the kernels busy together.
    int64_t chunkSamples() const { return ring() ? stepSamples_ : capacity_; }
    /// Of the filters' FFTs.
    const std::string& path() const { return context_.path; }

    /// Queues the work for a chunk. It starts the timer, if there is one, once what is left is computing.
    Samples fetch(SampleRange chunk, DeviceTimer* computing);

private:
    StageContext context_;
    const bool derived_;
    const SampleRange range_;
    const int64_t capacity_;
    const int64_t stepSamples_;
    const std::unique_ptr<Stage> root_;
};

} // namespace sidelobe::gpu
