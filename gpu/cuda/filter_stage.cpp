#include "gpu/cuda/stage.h"

#include <algorithm>

namespace sidelobe::gpu {
namespace {

/// Overlap-save, a batch of FFTs at a time.
class ConvolveStage final : public StepStage {
public:
    ConvolveStage(const SampleSource& source, int64_t capacity, StageContext& context)
        : StepStage(source, capacity, context), blocks_(filterBlocksOf(source)),
          precision_(context.precision),
          fused_(context.precision == Precision::Single && blocks_.size == fusedFilterSize),
          batch_(std::max<int64_t>(1, context.batchPoints / blocks_.size)),
          pointBytes_(context.precision == Precision::Single ? 8 : 16) {
        addInput(source.recipe->inputs[0],
                 batch_ * blocks_.lanes * blocks_.outputs * blocks_.down + blocks_.size);
        context.path = fused_ && context.path != "cufft" ? "fused" : "cufft";
        if (fused_)
            return;
        plan_ = context.device.plans.get({blocks_.size, batch_, context.precision}, context.control);
        context.fftBytes = std::max(context.fftBytes, batchBytes() + plan_->workBytes());
    }

private:
    size_t batchBytes() const { return batch_ * blocks_.size * pointBytes_; }
    int64_t piecesPerBlock() const { return blocks_.size / filterPieceSamples; }

    void transform(bool inverse) const {
        plan_->execute(context_.fftMemory, context_.fftMemory + batchBytes(), inverse,
                       context_.device.stream);
    }

    void launch(const std::string& name, int64_t threadBlocks) const {
        context_.device.kernels.launch(name, unsigned(threadBlocks), 256, context_.device.stream, work_);
    }

    void carveTables(Carver& carver) override {
        const std::array<double, 2> tapSum = std::get<ConvolveStep>(source_.recipe->step).tapSum();
        const int64_t surveyed = fused_ ? 0 : batch_ * blocks_.lanes;
        if (fused_)
            twiddles_ = context_.device.tables.twiddles({fusedFilterSize}, Precision::Single);
        work_ = {.inputCount = source_.recipe->inputs[0].sampleCount(),
                 .blocks = blocks_,
                 .tapSum = {tapSum[0], tapSum[1]},
                 .surveys = carver.take<BlockSurvey>(surveyed),
                 .pieceHasGaps = carver.take<uint8_t>(surveyed * piecesPerBlock()),
                 .batch = context_.fftMemory,
                 .response = carver.take(blocks_.size * pointBytes_),
                 .twiddles = twiddles_.get()};
    }

    template <class Real>
    void sendTaps(void* to) const {
        const auto& filter = std::get<ConvolveStep>(source_.recipe->step);
        std::vector<Real> taps(2 * blocks_.taps);
        for (size_t at = 0; at < filter.taps.size(); ++at)
            taps[filter.complexTaps ? at : 2 * at] = Real(filter.taps[at] / double(blocks_.size));
        context_.device.stream.copy(static_cast<Real*>(to), taps);
    }

    void sendTables() override {
        const Stream& stream = context_.device.stream;
        if (fused_) {
            sendTaps<float>(work_.response);
            launch("findResponse", 1);
            return;
        }
        stream.zero(work_.batch, batchBytes());
        if (precision_ == Precision::Single)
            sendTaps<float>(work_.batch);
        else
            sendTaps<double>(work_.batch);
        transform(false);
        stream.copy(work_.response, work_.batch, blocks_.size * pointBytes_);
    }

    void runThroughCufft(int64_t transforms) const {
        const int64_t pieces = transforms * piecesPerBlock();
        context_.device.stream.zero(work_.surveys, batch_ * blocks_.lanes * sizeof(BlockSurvey));
        launch("surveyBlocks", pieces * blocks_.lanes);
        launch(kernelName("gatherBlocks", precision_), pieces);
        transform(false);
        launch(kernelName("applyResponse", precision_), pieces);
        transform(true);
        launch(kernelName("scatterBlocks", precision_), pieces);
    }

    int64_t computeSome(Destination out) override {
        const int64_t perTransform = blocks_.outputs * blocks_.lanes;
        const int64_t first = out.first / perTransform;
        const int64_t end = std::min(first + batch_, (out.end - 1) / perTransform + 1);
        out.end = std::min(out.end, end * perTransform);
        const IndexRange needed = mirroredRange({blocks_.firstInput(first * blocks_.lanes),
                                                 blocks_.firstInput(end * blocks_.lanes - 1) + blocks_.size},
                                                work_.inputCount);
        work_.out = out;
        work_.input = inputs_[0]->fetch(needed.first, needed.end);
        work_.firstBlock = first * blocks_.lanes;
        if (fused_)
            launch("filterBlocks", end - first);
        else
            runThroughCufft(end - first);
        return out.end;
    }

    const FilterBlocks blocks_;
    const Precision precision_;
    const bool fused_;
    const int64_t batch_;
    const size_t pointBytes_;
    std::shared_ptr<const Plan> plan_;
    FusedTables::Table twiddles_;
    ConvolveWork work_;
};

class ResampleStage final : public StepStage {
public:
    ResampleStage(const SampleSource& source, int64_t capacity, StageContext& context)
        : StepStage(source, capacity, context), step_(std::get<ResampleStep>(source.recipe->step)) {
        const Polyphase& shape = step_.polyphase;
        pieceSamples_ =
            std::clamp<int64_t>(context.batchPoints * shape.up / shape.down, 1, context.batchPoints);
        addInput(source.recipe->inputs[0], pieceSamples_ * shape.down / shape.up + 1 + shape.width);
    }

private:
    void carveTables(Carver& carver) override { taps_ = carver.take<double>(step_.taps.size()); }
    void sendTables() override { context_.device.stream.copy(taps_, step_.taps); }

    int64_t computeSome(Destination out) override {
        const Polyphase& shape = step_.polyphase;
        out.end = std::min(out.end, out.first + pieceSamples_);
        const int64_t inputCount = source_.recipe->inputs[0].sampleCount();
        const IndexRange needed = mirroredRange(
            {shape.place(out.first).firstInput, shape.place(out.end - 1).firstInput + shape.width},
            inputCount);
        const ResampleWork work{out, inputs_[0]->fetch(needed.first, needed.end), inputCount, shape, taps_};
        context_.device.kernels.launchEach("resample", (out.end - out.first) * out.parts,
                                           context_.device.stream, work);
        return out.end;
    }

    const ResampleStep& step_;
    int64_t pieceSamples_ = 0;
    double* taps_ = nullptr;
};

} // namespace

std::unique_ptr<Stage> filterStage(const SampleSource& source, int64_t capacity, StageContext& context) {
    if (std::holds_alternative<ResampleStep>(source.recipe->step))
        return std::make_unique<ResampleStage>(source, capacity, context);
    return std::make_unique<ConvolveStage>(source, capacity, context);
}

} // namespace sidelobe::gpu
