#include "gpu/cuda/stage.h"

#include <algorithm>
#include <bit>

namespace sidelobe::gpu {
namespace {

void launch(const MapWork& work, const MapStep& map, StageContext& context) {
    constexpr size_t sharedLimit = 48 << 10;
    const size_t threadBytes = sizeof(double) * mapSamplesPerThread * map.registers();
    const auto threads = unsigned(std::min<size_t>(128, std::bit_floor(sharedLimit / threadBytes)));
    context.device.kernels.launch(
        "runMap", Kernels::blocksFor(work.out.end - work.out.first, int64_t(threads) * mapSamplesPerThread),
        threads, context.device.stream, work, threads * threadBytes);
}

class MapStage final : public StepStage {
public:
    MapStage(const SampleSource& source, int64_t capacity, StageContext& context)
        : StepStage(source, capacity, context), map_(std::get<MapStep>(source.recipe->step)),
          // A long program takes fewer samples at a time, to keep a launch far below the watchdog's 2 s.
          pieceSamples_(
              std::min({capacity, context.pieceSamples, (int64_t(1) << 28) / std::ssize(map_.code)})) {
        for (const SampleSource& input : source.recipe->inputs)
            addInput(input, pieceSamples_ + map_.ahead());
    }

private:
    void carveTables(Carver& carver) override { code_ = carver.take<Instruction>(map_.code.size()); }
    void sendTables() override { context_.device.stream.copy(code_, map_.code); }

    int64_t computeSome(Destination out) override {
        out.end = std::min(out.end, out.first + pieceSamples_);
        MapWork work{out, code_, int32_t(map_.code.size()), {map_.results[0], map_.results[1]}};
        for (size_t index = 0; index < inputs_.size(); ++index)
            work.inputs[index] = inputs_[index]->fetch(out.first, out.end + map_.ahead());
        launch(work, map_, context_);
        return out.end;
    }

    const MapStep& map_;
    const int64_t pieceSamples_;
    Instruction* code_ = nullptr;
};

/// Copies each input's share with a map.
class JoinStage final : public StepStage {
public:
    JoinStage(const SampleSource& source, int64_t capacity, StageContext& context, bool forStep)
        : StepStage(source, capacity, context), copy_(copyStep(source.complex)),
          handsOn_(forStep && source.zero == 0 && source.gain == 1) {
        for (const SampleSource& input : source.recipe->inputs)
            addInput(input, capacity);
    }

    Samples fetch(int64_t first, int64_t end) override {
        const auto [index, range] = firstShareOf({first, end});
        if (handsOn_ && range.end - range.first == end - first)
            return fetchAs(first, index, range);
        return StepStage::fetch(first, end);
    }

private:
    std::pair<size_t, IndexRange> firstShareOf(IndexRange wanted) const {
        for (size_t index = 0;; ++index)
            if (const IndexRange range = joinedRange(source_, index, wanted);
                range.end > range.first || index + 1 == inputs_.size())
                return {index, range};
    }

    /// Those samples of an input, numbered from `first`.
    Samples fetchAs(int64_t first, size_t index, IndexRange range) {
        Samples samples = inputs_[index]->fetch(range.first, range.end);
        samples.first += first - range.first;
        return samples;
    }

    void carveTables(Carver& carver) override { code_ = carver.take<Instruction>(copy_.code.size()); }
    void sendTables() override { context_.device.stream.copy(code_, copy_.code); }

    int64_t computeSome(Destination out) override {
        const auto [index, range] = firstShareOf({out.first, out.end});
        out.end = out.first + range.end - range.first;
        MapWork work{out, code_, int32_t(copy_.code.size()), {copy_.results[0], copy_.results[1]}};
        work.inputs[0] = fetchAs(out.first, index, range);
        launch(work, copy_, context_);
        return out.end;
    }

    const MapStep copy_;
    const bool handsOn_;
    Instruction* code_ = nullptr;
};

} // namespace

std::unique_ptr<Stage> joinStage(const SampleSource& source, int64_t capacity, StageContext& context,
                                 bool forStep) {
    return std::make_unique<JoinStage>(source, capacity, context, forStep);
}

std::unique_ptr<Stage> mapStage(const SampleSource& source, int64_t capacity, StageContext& context) {
    return std::make_unique<MapStage>(source, capacity, context);
}

} // namespace sidelobe::gpu
