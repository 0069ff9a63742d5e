#pragma once

#include "core/compute/report.h"
#include "core/compute/schedule.h"
#include "gpu/cuda/device.h"
#include "gpu/kernels/parameters.h"

namespace sidelobe::gpu {

/// Gets the samples of each chunk of a job onto the device.
class Feed {
public:
    Feed() = default;
    virtual ~Feed() = default;
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;

    /// Takes its share of the job's working arrays.
    virtual void carve(Carver& carver) = 0;
    /// Once those are allocated. Only then is it known which recordings fit beside them.
    virtual void prepare() = 0;

    /// How long a chunk should be.
    virtual int64_t chunkSamples() const = 0;
    /// How many chunks should be requested before the first of them is awaited.
    virtual int lookAhead() const = 0;

    struct Delivery {
        Samples samples;
        int64_t mark = 0;
        size_t pagesRequested = 0;
    };
    /// Starts the upload. Buffer `turn` must be free of earlier work.
    virtual Delivery request(const Chunk& chunk, int turn) = 0;
    /// Holds the device's stream back for the upload. Deliveries are awaited in order.
    virtual void await(const Delivery& delivery, const Control& control, double progress) = 0;
    /// Where later work on that stream finds an awaited chunk. This queues whatever computes it.
    virtual Samples samples(const Delivery& delivery, const Chunk& chunk) = 0;
};

/// A source's packed samples, of which number `first` lies at `data`.
Samples samplesAt(const void* data, int64_t first, const SampleSource& source);

void addUploads(const Uploader::Totals& uploads, Report& report);

/// The feed of a file: into the channel's resident copy if it fits, and otherwise into one of a few buffers
/// that take turns.
class SampleFeed final : public Feed {
public:
    SampleFeed(Device& device, const FramesJob& job, int64_t maxSegmentSamples);
    ~SampleFeed() override;

    void carve(Carver& /*carver*/) override {}
    void prepare() override;
    int64_t chunkSamples() const override { return chunkSamples_; }
    int lookAhead() const override { return ready_ ? 1 : Device::chunksInFlight - 1; }
    Delivery request(const Chunk& chunk, int turn) override;
    void await(const Delivery& delivery, const Control& control, double progress) override;
    Samples samples(const Delivery& delivery, const Chunk& /*chunk*/) override { return delivery.samples; }

private:
    Device& device_;
    const FramesJob& job_;
    const BlockReader reader_;
    const int64_t pageSamples_;
    const int64_t channelSamples_;
    std::shared_ptr<Resident> resident_;
    std::byte* buffers_ = nullptr;
    size_t bufferBytes_ = 0;
    bool ready_ = false;
    int64_t chunkSamples_ = 0;
    std::vector<int64_t> requestedPages_;
    size_t arrivedPages_ = 0;
    int64_t awaitedMark_ = 0;
};

} // namespace sidelobe::gpu
