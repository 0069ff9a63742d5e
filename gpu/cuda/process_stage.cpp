#include "gpu/cuda/stage.h"

#include <algorithm>
#include <utility>

namespace sidelobe::gpu {
namespace {

static_assert(mostProcessStates == 2 * (maxSections + 1) && mostProcessStates <= processThreads);

std::vector<Stride> stridesOf(const Processor& processor) {
    std::vector<Stride> strides;
    for (const Section& section : processor.sections) {
        std::array<long double, 2> ofFirst{1, 0};
        std::array<long double, 2> ofSecond{0, 1};
        for (int sample = 0; sample < stridesPerSection * processSamplesPerThread; ++sample) {
            if (sample % processSamplesPerThread == 0)
                strides.push_back({double(ofFirst[0]), double(ofSecond[0]), double(ofFirst[1])});
            section.advance(ofFirst[0], ofFirst[1], 0.0L, 0.0L);
            section.advance(ofSecond[0], ofSecond[1], 0.0L, 0.0L);
        }
    }
    return strides;
}

/// Takes a piece of its input at a time through all the runs that it lies in.
class ProcessStage final : public StepStage {
public:
    ProcessStage(const SampleSource& source, int64_t capacity, StageContext& context)
        : StepStage(source, capacity, context), step_(std::get<ProcessStep>(source.recipe->step)),
          // One block of threads may have a piece to itself, and must stay far below the watchdog's 2 s.
          pieceSamples_(std::min(
              context.pieceSamples,
              step_.cells.samples * step_.processor.stateSize() > 1 << 26 ? int64_t(1) << 19 : INT64_MAX)) {
        const Precision own = std::exchange(context.precision, step_.precisionBeneath(context.precision));
        addInput(source.recipe->inputs[0], pieceSamples_ + longestHold + 1);
        context.precision = own;
    }

private:
    void carveTables(Carver& carver) override {
        const size_t sections = step_.processor.sections.size();
        sections_ = carver.take<Section>(sections);
        strides_ = carver.take<Stride>(sections * stridesPerSection);
        checkpoints_ = carver.take<double>(step_.checkpoints.size());
        for (double*& states : states_)
            states = carver.take<double>(2 * step_.processor.stateSize() * source_.parts());
    }

    void sendTables() override {
        const Stream& stream = context_.device.stream;
        stream.copy(sections_, step_.processor.sections);
        stream.copy(strides_, stridesOf(step_.processor));
        if (checkpoints_ != nullptr)
            stream.copy(checkpoints_, step_.checkpoints);
    }

    int64_t computeSome(Destination out) override {
        const Cells& cells = step_.cells;
        const int size = step_.processor.stateSize();
        const int64_t firstCell = out.first / (step_.surveys ? size : cells.samples);
        const int64_t end = step_.surveys ? cells.end((out.end - 1) / size) : out.end;
        const int64_t lastCell = (end - 1) / cells.samples;
        for (int64_t first = cells.runStart(firstCell); first < end; first += pieceSamples_) {
            context_.control.advance(context_.progress);
            const int64_t pieceEnd = std::min(end, first + pieceSamples_);
            const ProcessWork work{
                .out = out,
                .input = inputs_[0]->fetch(std::max<int64_t>(first - longestHold - 1, 0), pieceEnd),
                .first = first,
                .end = pieceEnd,
                .firstCell = std::max(firstCell, first / cells.samples),
                .cells = cells,
                .rule = step_.processor.rule,
                .surveys = step_.surveys ? 1 : 0,
                .sectionCount = size / 2,
                .sections = sections_,
                .strides = strides_,
                .checkpoints = checkpoints_,
                .statesAtFirst = states_[0],
                .statesAtEnd = states_[1]};
            const int64_t runs = std::min(lastCell, cells.lastRunAt(pieceEnd - 1)) + 1 - work.firstCell;
            context_.device.kernels.launch("process", dim3(unsigned(runs), unsigned(out.parts)),
                                           processThreads, context_.device.stream, work);
            std::swap(states_[0], states_[1]);
        }
        return out.end;
    }

    const ProcessStep& step_;
    const int64_t pieceSamples_;
    Section* sections_ = nullptr;
    Stride* strides_ = nullptr;
    double* checkpoints_ = nullptr;
    std::array<double*, 2> states_{};
};

} // namespace

std::unique_ptr<Stage> processStage(const SampleSource& source, int64_t capacity, StageContext& context) {
    return std::make_unique<ProcessStage>(source, capacity, context);
}

} // namespace sidelobe::gpu
