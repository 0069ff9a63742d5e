#include "gpu/cuda/stage.h"

#include <algorithm>
#include <bit>

namespace sidelobe::gpu {
namespace {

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
        constexpr size_t sharedLimit = 48 << 10;
        const size_t threadBytes = sizeof(double) * mapSamplesPerThread * map_.registers();
        const auto threads = unsigned(std::min<size_t>(128, std::bit_floor(sharedLimit / threadBytes)));
        context_.device.kernels.launch(
            "runMap", Kernels::blocksFor(out.end - out.first, int64_t(threads) * mapSamplesPerThread),
            threads, context_.device.stream, work, threads * threadBytes);
        return out.end;
    }

    const MapStep& map_;
    const int64_t pieceSamples_;
    Instruction* code_ = nullptr;
};

} // namespace

std::unique_ptr<Stage> mapStage(const SampleSource& source, int64_t capacity, StageContext& context) {
    return std::make_unique<MapStage>(source, capacity, context);
}

} // namespace sidelobe::gpu
