#include "gpu/cuda/stage.h"

#include <algorithm>
#include <bit>

namespace sidelobe::gpu {
namespace {

/// A channel in a file, or in the client's memory.
class StoredStage final : public Stage {
public:
    StoredStage(const SampleSource& source, int64_t capacity, StageContext& context)
        : context_(context), number_(context.stored.emplace_back(context.supply.add(source))),
          bufferBytes_(capacity * source.sampleBytes()) {}

    void carve(Carver& carver) override { buffer_ = carver.borrow(bufferBytes_); }
    void prepare() override {}

    Samples fetch(int64_t first, int64_t end) override {
        return context_.supply.fetch(number_, {first, end}, context_.reach, buffer_);
    }

private:
    StageContext& context_;
    const size_t number_;
    const size_t bufferBytes_;
    std::byte* buffer_ = nullptr;
};

} // namespace

StageContext::StageContext(Supply& from, Precision of)
    : supply(from), device(from.device), precision(of), control(from.control),
      batchPoints(
          std::clamp<int64_t>(int64_t(std::bit_floor(device.memory.limitBytes() / 1024)), 1 << 14, 1 << 22)),
      pieceSamples(2 * batchPoints), progress(from.progress) {}

std::unique_ptr<Stage> stageOf(const SampleSource& source, int64_t capacity, StageContext& context,
                               bool forStep) {
    capacity = std::min(capacity, source.sampleCount());
    if (!source.recipe)
        return std::make_unique<StoredStage>(source, capacity, context);
    if (std::holds_alternative<MapStep>(source.recipe->step))
        return mapStage(source, capacity, context);
    if (std::holds_alternative<JoinStep>(source.recipe->step))
        return joinStage(source, capacity, context, forStep);
    if (std::holds_alternative<ProcessStep>(source.recipe->step))
        return processStage(source, capacity, context);
    return filterStage(source, capacity, context);
}

void StepStage::addInput(const SampleSource& input, int64_t capacity) {
    inputs_.push_back(stageOf(input, capacity, context_, true));
}

void StepStage::carve(Carver& carver) {
    results_ = carver.borrow<double>(capacity_ * source_.parts());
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
