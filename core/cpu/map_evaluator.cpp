#include "core/cpu/evaluator.h"
#include "core/cpu/fft_plan.h"
#include "core/cpu/recipe_loops.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// Runs each instruction over a block of samples that is short enough for the registers to stay in L1.
class MapEvaluator final : public Evaluator {
public:
    MapEvaluator(const SampleSource& source, Evaluation& evaluation)
        : recipe_(*source.recipe), map_(std::get<MapStep>(recipe_.step)), parts_(source.parts()),
          ahead_(map_.ahead()), storage_(int64_t(map_.registers()) * blockSamples),
          views_(recipe_.inputs.size()) {
        for (const SampleSource& input : recipe_.inputs)
            inputs_.emplace_back(input, evaluation);
    }

    void read(int64_t first, std::span<double> out) override {
        const int64_t end = first + std::ssize(out) / parts_;
        for (int64_t piece = first; piece < end; piece += pieceSamples) {
            const int64_t count = std::min(pieceSamples, end - piece);
            for (size_t index = 0; index < inputs_.size(); ++index)
                views_[index] = inputs_[index].view(piece, piece + count + ahead_).data();
            for (int64_t done = 0; done < count; done += blockSamples)
                runBlock(piece + done, done, int(std::min<int64_t>(blockSamples, count - done)),
                         &out[(piece + done - first) * parts_]);
        }
    }

private:
    static constexpr int blockSamples = 512;
    static constexpr int64_t pieceSamples = 8192;

    void runBlock(int64_t first, int64_t offsetInPiece, int count, double* out) {
        for (const Instruction& instruction : map_.code)
            registers_[instruction.target] = run(instruction, first, offsetInPiece, count);
        const double* const i = registers_[map_.results[0]];
        if (parts_ == 1)
            std::copy_n(i, count, out);
        else
            loops_.inDouble.join(i, registers_[map_.results[1]], 1, 1, 1, count, out);
    }

    /// Returns where the results lie.
    const double* run(const Instruction& instruction, int64_t first, int64_t offsetInPiece, int count) {
        double* const target = storage_.data() + ptrdiff_t(instruction.target) * blockSamples;
        switch (instruction.op) {
        case Op::Load:
            if (!recipe_.inputs[instruction.a].complex)
                return views_[instruction.a] + offsetInPiece + instruction.c;
            loops_.inDouble.pick(views_[instruction.a] + 2 * (offsetInPiece + instruction.c) + instruction.b,
                                 2, 1, count, target);
            break;
        case Op::Constant: std::fill_n(target, count, instruction.value); break;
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

    const Recipe& recipe_;
    const MapStep& map_;
    const int parts_;
    const int ahead_;
    const RecipeLoops& loops_ = recipeLoops();
    FftArray<double> storage_;
    std::array<const double*, maxRegisters> registers_{};
    std::vector<SlidingWindow> inputs_;
    std::vector<const double*> views_;
};

} // namespace

std::unique_ptr<Evaluator> mapEvaluator(const SampleSource& source, Evaluation& evaluation) {
    return std::make_unique<MapEvaluator>(source, evaluation);
}

} // namespace sidelobe
