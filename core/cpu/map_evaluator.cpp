#include "core/base/stopwatch.h"
#include "core/cpu/evaluator.h"
#include "core/cpu/recipe_loops.h"
#include "core/dsp/fft_plan.h"
#include "core/signal/block_reader.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// A piece of one input. A file's real samples stay as they are stored until they are loaded, which spares
/// the cache a copy in doubles.
class MapInput {
public:
    MapInput(const SampleSource& source, Evaluation& evaluation) : source_(source), evaluation_(evaluation) {
        if (source.recipe || source.supplier || source.complex)
            window_ = std::make_unique<SlidingWindow>(source, evaluation);
        else
            reader_ = std::make_unique<BlockReader>(source);
    }

    void fetch(int64_t first, int64_t count) {
        if (window_) {
            values_ = window_->view(first, first + count).data();
            return;
        }
        if (evaluation_.stop.stop_requested())
            throw Cancelled();
        const Stopwatch watch;
        stored_.resize(count);
        reader_->readStored(first,
                            std::as_writable_bytes(std::span(stored_)).first(count * source_.sampleBytes()));
        evaluation_.readSeconds += watch.seconds();
    }

    /// Returns where the values lie: in `target`, or in the piece itself.
    const double* load(int64_t offset, int part, std::span<double> target) const {
        if (reader_)
            recipeLoops().decode(reinterpret_cast<const std::byte*>(stored_.data()) +
                                     offset * source_.sampleBytes(),
                                 source_.encoding.type, source_.zero, source_.gain, target);
        else if (source_.complex)
            recipeLoops().inDouble.pick(values_ + 2 * offset + part, 2, 1, std::ssize(target), target.data());
        else
            return values_ + offset;
        return target.data();
    }

private:
    const SampleSource& source_;
    Evaluation& evaluation_;
    std::unique_ptr<SlidingWindow> window_;
    const double* values_ = nullptr;
    std::unique_ptr<BlockReader> reader_;
    Values stored_;
};

/// Runs each instruction over a block of samples that is short enough for the registers to stay in L1.
class MapEvaluator final : public Evaluator {
public:
    MapEvaluator(const SampleSource& source, Evaluation& evaluation)
        : map_(std::get<MapStep>(source.recipe->step)), parts_(source.parts()), ahead_(map_.ahead()),
          storage_(map_.registers() * registerPitch) {
        for (const SampleSource& input : source.recipe->inputs)
            inputs_.emplace_back(input, evaluation);
    }

    void read(int64_t first, std::span<double> out) override {
        const int64_t end = first + std::ssize(out) / parts_;
        for (int64_t piece = first; piece < end; piece += pieceSamples) {
            const int64_t count = std::min(pieceSamples, end - piece);
            for (MapInput& input : inputs_)
                input.fetch(piece, count + ahead_);
            for (int64_t done = 0; done < count; done += blockSamples)
                runBlock(piece + done, done, int(std::min<int64_t>(blockSamples, count - done)),
                         &out[(piece + done - first) * parts_]);
        }
    }

private:
    static constexpr int blockSamples = 512;
    /// Arrays that lie a multiple of 4 KiB apart would stall each other's loads.
    static constexpr int64_t registerPitch = blockSamples + 136;
    static constexpr int64_t pieceSamples = 16384;

    void runBlock(int64_t first, int64_t offsetInPiece, int count, double* out) {
        for (const Instruction& instruction : map_.code) {
            const bool isResult =
                parts_ == 1 && &instruction == &map_.code.back() && instruction.target == map_.results[0];
            double* const target = isResult ? out : storage_.data() + instruction.target * registerPitch;
            registers_[instruction.target] = run(instruction, first, offsetInPiece, count, target);
        }
        const double* const i = registers_[map_.results[0]];
        if (parts_ == 2)
            loops_.inDouble.join(i, registers_[map_.results[1]], 1, 1, 1, count, out);
        else if (i != out)
            std::copy_n(i, count, out);
    }

    /// Returns where the results lie.
    const double* run(const Instruction& instruction, int64_t first, int64_t offsetInPiece, int count,
                      double* target) {
        switch (instruction.op) {
        case Op::Load:
            return inputs_[instruction.a].load(offsetInPiece + instruction.c, instruction.b,
                                               {target, size_t(count)});
        case Op::Constant: loops_.fill({target, size_t(count)}, instruction.value); break;
        case Op::Index:
            for (int at = 0; at < count; ++at)
                target[at] = double(first + at);
            break;
        case Op::Turns:
            for (int at = 0; at < count; ++at)
                target[at] = turnsAt(first + at, instruction);
            break;
        default: {
            const int operands = operandCount(instruction.op);
            const double* const a = registers_[instruction.a];
            loops_.apply(instruction.op, a, operands > 1 ? registers_[instruction.b] : a,
                         operands > 2 ? registers_[instruction.c] : a, count, target);
        }
        }
        return target;
    }

    const MapStep& map_;
    const int parts_;
    const int ahead_;
    const RecipeLoops& loops_ = recipeLoops();
    FftArray<double> storage_;
    std::array<const double*, maxRegisters> registers_{};
    std::vector<MapInput> inputs_;
};

} // namespace

std::unique_ptr<Evaluator> mapEvaluator(const SampleSource& source, Evaluation& evaluation) {
    return std::make_unique<MapEvaluator>(source, evaluation);
}

} // namespace sidelobe
