#include "core/compute/pooling.h"
#include "core/cpu/evaluator.h"
#include "core/cpu/recipe_loops.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

using TileValues = std::array<double, processTile>;

/// One part of a tile's samples, as a processor takes them.
struct Tile {
    Hold hold;
    int count = 0;
    bool plain = false; ///< whether all are finite and raise no doubt; the doubts are then unset
    TileValues samples;
    TileValues inputs; ///< unset for a filter, which takes the changes
    TileValues changes;
    TileValues doubts;

    void take(const ProcessRule& rule, std::span<const double> values, int part, int parts) {
        count = int(values.size()) / parts;
        recipeLoops().inDouble.pick(&values[part], parts, 1, count, samples.data());
        plain = hold.missed == 0 && recipeLoops().changes(samples.data(), hold.last, count, changes.data());
        if (plain) {
            hold.last = samples[count - 1];
            if (rule.kind == Process::Unwrap)
                for (int at = 0; at < count; ++at)
                    inputs[at] = inputOf(Process::Unwrap, samples[at], changes[at]);
            else if (rule.kind != Process::Filter)
                inputs = samples;
            return;
        }
        for (int at = 0; at < count; ++at) {
            const Drive drive = hold.take(rule, samples[at]);
            inputs[at] = drive.input;
            changes[at] = drive.change;
            doubts[at] = drive.doubt;
        }
    }
};

/// A section whose pole is 1. Short sums are added with a carry, so that a long one gathers no rounding.
template <bool GivesOutputs>
void addUp(const Section& section, double& total, const Tile& tile, TileValues& outputs) {
    constexpr int groupSamples = 32;
    const double direct = section.direct;
    const double tap = section.taps[0];
    double sum = total;
    double carry = 0;
    for (int first = 0; first < tile.count; first += groupSamples) {
        const int end = std::min(first + groupSamples, tile.count);
        double ofGroup = 0;
        for (int at = first; at < end; ++at) {
            if constexpr (GivesOutputs)
                outputs[at] = direct * tile.inputs[at] + tap * (sum + ofGroup);
            ofGroup += tile.inputs[at];
        }
        addWithCarry(sum, carry, ofGroup);
    }
    total = sum;
}

void follow(Process kind, const Section& section, double& state, const Tile& tile, TileValues& outputs) {
    const double fade = section.pole;
    double held = state;
    for (int at = 0; at < tile.count; ++at)
        outputs[at] = held = joinedStates(kind, fade * held, tile.inputs[at]);
    state = held;
}

/// Pushes the tiles of its input through the runs that take them, so it only ever reads forwards.
class ProcessEvaluator final : public Evaluator {
public:
    ProcessEvaluator(const SampleSource& source, Evaluation& evaluation)
        : step_(std::get<ProcessStep>(source.recipe->step)), cells_(step_.cells), parts_(source.parts()),
          inputCount_(source.recipe->inputs[0].sampleCount()), tiles_(parts_),
          results_(processTile * parts_) {
        const Precision own =
            std::exchange(evaluation.precision, step_.precisionBeneath(evaluation.precision));
        input_ = std::make_unique<SlidingWindow>(source.recipe->inputs[0], evaluation);
        evaluation.precision = own;
    }

    void read(int64_t first, std::span<double> out) override {
        if (step_.surveys) {
            readStates(first, out);
            return;
        }
        for (int64_t at = first * parts_; !out.empty();) {
            const int64_t offset = at % std::ssize(results_);
            runThrough((at - offset) / parts_);
            const int64_t count = std::min(std::ssize(out), std::ssize(results_) - offset);
            std::copy_n(&results_[offset], count, out.begin());
            out = out.subspan(count);
            at += count;
        }
    }

private:
    static constexpr int64_t readSamples = 8 * processTile;

    void readStates(int64_t first, std::span<double> out) {
        const int size = step_.processor.stateSize();
        for (int64_t at = 0; at < std::ssize(out); ++at) {
            const int64_t index = first + at / parts_;
            runThrough(cells_.end(index / size) - processTile);
            out[at] = states_[index / size % 2][at % parts_][index % size];
        }
    }

    /// Goes on, or starts again, until the tile at `wanted` is the last that was pushed.
    void runThrough(int64_t wanted) {
        const int64_t cell = wanted / cells_.samples;
        if (cell < firstCell_ || next_ < cells_.runStart(cell) || next_ > wanted + processTile)
            enter(cell);
        while (next_ <= wanted)
            pushTile(next_ == wanted && !step_.surveys);
    }

    void enter(int64_t cell) {
        firstCell_ = INT64_MAX;
        next_ = cells_.runStart(cell);
        const int64_t first = std::max<int64_t>(next_ - longestHold - 1, 0);
        const std::span<const double> values = input_->view(first, next_ + 1);
        for (int part = 0; part < parts_; ++part)
            tiles_[part].hold =
                holdBefore(next_, [&](int64_t at) { return values[(at - first) * parts_ + part]; });
        firstCell_ = cell;
    }

    void pushTile(bool givesResults) {
        const int64_t readEnd = std::min(inputCount_, (next_ / readSamples + 1) * readSamples);
        const auto values =
            input_->view(next_, readEnd).first(std::min<int64_t>(processTile, readEnd - next_) * parts_);
        const int64_t own = next_ / cells_.samples;
        for (int part = 0; part < parts_; ++part) {
            tiles_[part].take(step_.processor.rule, values, part, parts_);
            for (int64_t cell = std::max(own, firstCell_); cell <= cells_.lastRunAt(next_); ++cell) {
                std::vector<double>& state = states_[cell % 2][part];
                if (next_ == cells_.runStart(cell))
                    state = step_.startOf(cell, part, parts_);
                const bool doubted = push(tiles_[part], state);
                if (givesResults && cell == own)
                    takeResults(tiles_[part], doubted, &results_[part]);
            }
        }
        next_ += processTile;
    }

    /// Returns whether there are doubts.
    bool push(const Tile& tile, std::vector<double>& state) {
        const Processor& processor = step_.processor;
        const Process kind = processor.rule.kind;
        if (kind == Process::Filter)
            recipeLoops().cascade(processor.cascade(), state.data(), tile.changes.data(), tile.changes.data(),
                                  tile.count, outputs_.data());
        else if (isLinear(kind))
            (step_.surveys ? addUp<false> : addUp<true>)(processor.sections[0], state[0], tile, outputs_);
        else
            follow(kind, processor.sections[0], state[0], tile, outputs_);

        const Section& fading = processor.sections.back();
        double& doubt = state[state.size() - 2];
        const bool doubted = !tile.plain || (doubt != 0 && fading.pole < 1);
        for (int at = 0; at < tile.count && doubted; ++at) {
            doubt = fading.pole * doubt + (tile.plain ? 0 : tile.doubts[at]);
            doubt = doubt < 1e-30 ? 0 : doubt;
            doubts_[at] = doubt;
        }
        // What has died is dropped, since subnormal numbers are slow.
        std::ranges::replace_if(
            state, [](double number) { return std::abs(number) < 1e-280; }, 0);
        return doubted;
    }

    void takeResults(const Tile& tile, bool doubted, double* out) {
        const ProcessRule& rule = step_.processor.rule;
        if (doubted) {
            for (int at = 0; at < tile.count; ++at)
                outputs_[at] = doubts_[at] <= rule.mostDoubt ? outputs_[at] : NAN;
        }
        recipeLoops().results(rule, tile.samples.data(), tile.changes.data(), tile.count, outputs_.data());
        if (parts_ == 1)
            std::copy_n(outputs_.begin(), tile.count, out);
        for (int at = 0; at < tile.count && parts_ == 2; ++at)
            out[2 * at] = outputs_[at];
    }

    const ProcessStep& step_;
    const Cells cells_;
    const int parts_;
    const int64_t inputCount_;
    std::unique_ptr<SlidingWindow> input_;
    int64_t firstCell_ = INT64_MAX; ///< of the runs that were started
    int64_t next_ = 0;              ///< the first sample of the next tile
    /// Of the two runs that may be under way, as [cell % 2][part].
    std::array<std::array<std::vector<double>, 2>, 2> states_;
    std::vector<Tile> tiles_;
    TileValues outputs_{};
    TileValues doubts_{};
    Values results_; ///< of the last tile
};

} // namespace

std::unique_ptr<Evaluator> processEvaluator(const SampleSource& source, Evaluation& evaluation) {
    return std::make_unique<ProcessEvaluator>(source, evaluation);
}

} // namespace sidelobe
