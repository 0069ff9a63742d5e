#include "core/cpu/evaluator.h"

#include "core/base/stopwatch.h"
#include "core/cpu/recipe_loops.h"
#include "core/dsp/fft_plan.h"
#include "core/signal/block_reader.h"

#include <algorithm>

namespace sidelobe {
namespace {

class StoredEvaluator final : public Evaluator {
public:
    StoredEvaluator(const SampleSource& source, Evaluation& evaluation)
        : reader_(source), evaluation_(evaluation) {}

    void read(int64_t first, std::span<double> out) override {
        const SampleSource& source = reader_.source();
        if (evaluation_.stop.stop_requested())
            throw Cancelled();
        if (source.supplier) {
            reader_.readValues(first, out);
            return;
        }
        for (size_t done = 0; done < out.size(); done += stepNumbers) {
            const std::span<double> part = out.subspan(done, std::min(stepNumbers, out.size() - done));
            const Stopwatch watch;
            reader_.readStored(first + int64_t(done) / source.parts(),
                               {stored_.data(), part.size() * bytesOf(source.encoding.type)});
            evaluation_.readSeconds += watch.seconds();
            recipeLoops().decode(stored_.data(), source.encoding.type, source.zero, source.gain, part);
        }
    }

private:
    static constexpr size_t stepNumbers = 16384;

    BlockReader reader_;
    Evaluation& evaluation_;
    FftArray<std::byte> stored_{stepNumbers * sizeof(double)};
};

class JoinEvaluator final : public Evaluator {
public:
    JoinEvaluator(const SampleSource& source, Evaluation& evaluation) : source_(source) {
        inputs_.reserve(source.recipe->inputs.size());
        for (const SampleSource& input : source.recipe->inputs)
            inputs_.emplace_back(input, evaluation);
    }

    void read(int64_t first, std::span<double> out) override {
        const IndexRange wanted{first, first + std::ssize(out) / source_.parts()};
        for (size_t index = 0; index < inputs_.size(); ++index) {
            const IndexRange range = joinedRange(source_, index, wanted);
            const auto numbers = size_t((range.end - range.first) * source_.parts());
            if (numbers > 0)
                inputs_[index].read(range.first, out.first(numbers));
            out = out.subspan(numbers);
        }
    }

private:
    const SampleSource& source_;
    std::vector<SlidingWindow> inputs_;
};

std::unique_ptr<Evaluator> evaluatorOf(const SampleSource& source, Evaluation& evaluation) {
    if (!source.recipe)
        return std::make_unique<StoredEvaluator>(source, evaluation);
    if (std::holds_alternative<MapStep>(source.recipe->step))
        return mapEvaluator(source, evaluation);
    if (std::holds_alternative<JoinStep>(source.recipe->step))
        return std::make_unique<JoinEvaluator>(source, evaluation);
    if (std::holds_alternative<ProcessStep>(source.recipe->step))
        return processEvaluator(source, evaluation);
    return filterEvaluator(source, evaluation);
}

} // namespace

SlidingWindow::SlidingWindow(const SampleSource& source, Evaluation& evaluation)
    : source_(source), count_(source.sampleCount()), evaluator_(evaluatorOf(source, evaluation)) {}

void SlidingWindow::read(int64_t first, std::span<double> out) {
    evaluator_->read(first, out);
    if (source_.recipe && (source_.zero != 0 || source_.gain != 1))
        recipeLoops().rescale(out, source_.zero, source_.zero, source_.gain);
}

std::span<const double> SlidingWindow::viewInside(IndexRange range) {
    const int parts = source_.parts();
    const auto numbers = size_t((range.end - range.first) * parts);
    const bool overlaps = range.first >= heldRange_.first && range.first < heldRange_.end;
    const size_t start = overlaps ? (range.first - heldRange_.first) * parts : 0;
    const size_t kept = overlaps ? (heldRange_.end - range.first) * parts : 0;
    if (kept >= numbers)
        return {held_.data() + start, numbers};
    if (start > 0)
        std::copy_n(held_.data() + start, kept, held_.data());
    // A range at the channel's start is a little shorter than the next, and growing would hold both at once.
    if (numbers > held_.capacity())
        held_.reserve(numbers + numbers / 8);
    held_.resize(std::max(held_.size(), numbers));
    heldRange_ = {};
    read(range.first + int64_t(kept) / parts, {held_.data() + kept, numbers - kept});
    heldRange_ = range;
    return {held_.data(), numbers};
}

std::span<const double> SlidingWindow::view(int64_t first, int64_t end) {
    if (first >= 0 && end <= count_)
        return viewInside({first, end});
    const int parts = source_.parts();
    const IndexRange inside = mirroredRange({first, end}, count_);
    const std::span<const double> values = viewInside(inside);
    mirror_.resize((end - first) * parts);
    for (int64_t at = first; at < end; ++at)
        std::copy_n(&values[(mirrored(at, count_) - inside.first) * parts], parts,
                    &mirror_[(at - first) * parts]);
    return mirror_;
}

int threadsThatFit(int threads, const SampleSource& source) {
    constexpr int64_t pointsInFlight = 1 << 22;
    return int(std::clamp<int64_t>(pointsInFlight / (costOf(source).fftPoints + 1), 1, threads));
}

int64_t chunkSamplesOf(const SampleSource& source) {
    // The FFTs at a chunk's two ends are computed by its neighbours too.
    const RecipeCost cost = costOf(source);
    const double storedPerChunk = 1 << 20;
    return int64_t(std::max(storedPerChunk / std::max(cost.storedSamples, 1.0), 8 * cost.grain));
}

} // namespace sidelobe
