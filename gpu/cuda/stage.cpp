#include "gpu/cuda/stage.h"

#include "gpu/cuda/sample_feed.h"

#include <algorithm>
#include <bit>

namespace sidelobe::gpu {
namespace {

/// A channel in a file, which is kept resident if it fits, or in the client's memory.
class StoredStage final : public Stage {
public:
    StoredStage(const SampleSource& source, int64_t capacity, StageContext& context)
        : reader_(source), context_(context), capacity_(capacity),
          pageSamples_(Uploader::blockSamples(source)) {}

    /// The reader threads must be done with the reader.
    ~StoredStage() override { context_.device.uploader.drain(); }
    StoredStage(const StoredStage&) = delete;
    StoredStage& operator=(const StoredStage&) = delete;

    void carve(Carver& carver) override { buffer_ = carver.take(capacity_ * reader_.source().sampleBytes()); }

    void prepare() override {
        if (!reader_.source().supplier)
            resident_ = context_.device.memory.resident(reader_.source(), reader_.stamp(), pageSamples_);
    }

    Samples fetch(int64_t first, int64_t end) override {
        const SampleSource& source = reader_.source();
        Device& device = context_.device;
        std::byte* const base = resident_ ? resident_->buffer.data.get() : buffer_;
        const int64_t origin = resident_ ? 0 : first;
        const int64_t limit = resident_ ? source.sampleCount() : end;
        const int64_t firstPage = (first - origin) / pageSamples_;
        const int64_t endPage = (end - 1 - origin) / pageSamples_ + 1;
        if (!resident_)
            device.stream.wait();
        const int64_t before = device.uploader.mark();
        for (int64_t page = firstPage; page < endPage; ++page) {
            const int64_t from = origin + page * pageSamples_;
            if (!resident_ || !resident_->pages[page])
                device.uploader.add(reader_, from, std::min(pageSamples_, limit - from),
                                    base + page * pageSamples_ * source.sampleBytes());
        }
        if (device.uploader.mark() > before)
            device.uploader.waitFor(device.uploader.mark(), device.stream, context_.control,
                                    context_.progress);
        if (resident_)
            std::fill(resident_->pages.begin() + firstPage, resident_->pages.begin() + endPage, true);
        return samplesAt(base, origin, source);
    }

private:
    const BlockReader reader_;
    StageContext& context_;
    const int64_t capacity_;
    const int64_t pageSamples_;
    std::shared_ptr<Resident> resident_;
    std::byte* buffer_ = nullptr;
};

} // namespace

StageContext::StageContext(Device& on, Precision of, const Control& watchedBy)
    : device(on), precision(of), control(watchedBy),
      batchPoints(
          std::clamp<int64_t>(int64_t(std::bit_floor(on.memory.limitBytes() / 1024)), 1 << 14, 1 << 22)),
      pieceSamples(2 * batchPoints) {}

std::unique_ptr<Stage> stageOf(const SampleSource& source, int64_t capacity, StageContext& context,
                               bool forStep) {
    capacity = std::min(capacity, source.sampleCount());
    if (!source.recipe)
        return std::make_unique<StoredStage>(source, capacity, context);
    if (std::holds_alternative<MapStep>(source.recipe->step))
        return mapStage(source, capacity, context);
    if (std::holds_alternative<JoinStep>(source.recipe->step))
        return joinStage(source, capacity, context, forStep);
    return filterStage(source, capacity, context);
}

void StepStage::addInput(const SampleSource& input, int64_t capacity) {
    inputs_.push_back(stageOf(input, capacity, context_, true));
}

void StepStage::carve(Carver& carver) {
    results_ = carver.take<double>(capacity_ * source_.parts());
    carveTables(carver);
    for (const auto& input : inputs_)
        input->carve(carver);
}

void StepStage::prepare() {
    sendTables();
    for (const auto& input : inputs_)
        input->prepare();
}

Samples StepStage::fetch(int64_t first, int64_t end) {
    for (int64_t at = first; at < end;) {
        context_.control.advance(context_.progress);
        at = computeSome({results_ + (at - first) * source_.parts(), at, end, source_.parts()});
    }
    return samplesAt(results_, first, source_);
}

} // namespace sidelobe::gpu
