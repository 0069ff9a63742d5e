#pragma once

#include "core/compute/job_list.h"
#include "gpu/cuda/supply.h"

namespace sidelobe::gpu {

/// What one step has to itself, until the device has done it.
struct Turn {
    DeviceTimer computing;
    DeviceTimer downloading;
    SegmentRecord* staging = nullptr; ///< pinned room for Device::mostGroupSegments

    void download(std::span<double> to, const void* from, const Stream& stream) {
        downloading.start(stream);
        stream.copy(to.data(), from, to.size_bytes());
        downloading.stop(stream);
    }
};

/// A job that is queued on the device in steps. Other jobs use its borrowed arrays before its first step and
/// after its last, and between any two if it takes turns.
class JobRun {
public:
    virtual ~JobRun() = default;

    virtual void carve(Carver& carver) = 0;
    /// Sends the tables, and empties the result.
    virtual void prepare() = 0;
    /// As Feed::ring().
    virtual std::optional<size_t> ring() const = 0;
    /// Returns the fraction that is queued by then, or none after the last step, which fetches the result.
    virtual std::optional<double> step(Turn& turn, bool takesTurns) = 0;
    /// Completes the result once the device is done. Returns false if it is not to be used, because some
    /// frames needed scales of their own.
    virtual bool finish() = 0;
    virtual std::string path() const = 0;
};

/// A segment holds at most `segmentPoints` points, unless it is one frame.
std::unique_ptr<JobRun> runOf(const FramesJob& job, std::span<double> out, Supply& supply,
                              int64_t segmentPoints);
std::unique_ptr<JobRun> runOf(const ProductsJob& job, std::span<double> out, Supply& supply,
                              int64_t segmentPoints);
std::unique_ptr<JobRun> runOf(const SamplesJob& job, std::span<double> out, Supply& supply,
                              int64_t segmentPoints);

} // namespace sidelobe::gpu
