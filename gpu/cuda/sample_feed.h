#pragma once

#include "core/compute/schedule.h"
#include "gpu/cuda/device.h"
#include "gpu/kernels/parameters.h"

namespace sidelobe::gpu {

/// Gets each chunk's samples onto the device: into the channel's resident copy if it fits, and otherwise into
/// one of a few buffers that take turns.
class SampleFeed {
public:
    SampleFeed(Device& device, const FramesJob& job, int64_t maxSegmentSamples);
    ~SampleFeed();
    SampleFeed(const SampleFeed&) = delete;
    SampleFeed& operator=(const SampleFeed&) = delete;

    /// How long a chunk should be.
    int64_t chunkSamples() const { return chunkSamples_; }
    /// How many chunks should be requested before the first of them is awaited.
    int lookAhead() const { return ready_ ? 1 : Device::chunksInFlight - 1; }

    struct Delivery {
        Samples samples;
        int64_t mark = 0;
        size_t pagesRequested = 0;
    };
    /// Starts the upload. Buffer `turn` must be free of earlier work.
    Delivery request(const Chunk& chunk, int turn);
    /// After this, work on the device's stream finds the samples there. Deliveries are awaited in order.
    void await(const Delivery& delivery, const Control& control, double progress);

    /// Once every delivery was awaited.
    Uploader::Totals finish() { return device_.uploader.takeTotals(); }

private:
    Device& device_;
    const BlockReader reader_;
    const int64_t pageSamples_;
    const int64_t channelSamples_;
    Resident* resident_ = nullptr;
    std::byte* buffers_ = nullptr;
    size_t bufferBytes_ = 0;
    bool ready_ = false;
    int64_t chunkSamples_ = 0;
    std::vector<int64_t> requestedPages_;
    size_t arrivedPages_ = 0;
    int64_t awaitedMark_ = 0;
};

} // namespace sidelobe::gpu
