#pragma once

#include "gpu/cuda/sample_feed.h"
#include "gpu/cuda/stage.h"

namespace sidelobe::gpu {

/// Computes each chunk of a derived channel on the device. It also serves samples in the client's memory.
class RecipeFeed final : public Feed {
public:
    /// A chunk holds at least `leastSamples`, and is no larger than it need be for `mostSamples`.
    RecipeFeed(Device& device, const SampleSource& source, Precision precision, int64_t leastSamples,
               int64_t mostSamples, const Control& control);
    ~RecipeFeed() override;

    void carve(Carver& carver) override;
    void prepare() override { root_->prepare(); }
    int64_t chunkSamples() const override { return chunkSamples_; }
    int lookAhead() const override { return 1; }
    Delivery request(const Chunk& /*chunk*/, int /*turn*/) override { return {}; }
    void await(const Delivery& /*delivery*/, const Control& /*control*/, double progress) override {
        context_.progress = progress;
    }
    Samples samples(const Delivery& delivery, const Chunk& chunk) override;

    const std::string& path() const { return context_.path; }

private:
    StageContext context_;
    const int64_t chunkSamples_;
    std::unique_ptr<Stage> root_;
};

} // namespace sidelobe::gpu
