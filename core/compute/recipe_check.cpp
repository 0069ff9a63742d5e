#include "core/compute/recipe_check.h"
#include "core/compute/relative_error.h"

#include "core/compute/backend_samples.h"
#include "core/compute/processor_check.h"

#include <algorithm>
#include <set>

namespace sidelobe {
namespace {

constexpr int64_t pieceSamples = 1 << 20;
/// Of steps in double that use no FFT. It leaves room for libraries that differ in a function's last digit.
constexpr double directLimit = 1e-11;
/// A recursion gathers the rounding of all the samples that it remembers.
constexpr double processLimit = 1e-10;
/// A filter that rings out in silence drops its state at some time after it has fallen below this.
constexpr double silence = 1e-200;

double peakOf(std::span<const double> values) {
    double peak = 0;
    for (const double value : values)
        peak = std::isfinite(value) ? std::max(peak, std::abs(value)) : peak;
    return peak;
}

/// The samples of an input that a step reads for a range of its outputs.
IndexRange rangeRead(const SampleSource& source, size_t index, IndexRange range) {
    const SampleSource& input = source.recipe->inputs[index];
    if (std::holds_alternative<JoinStep>(source.recipe->step))
        return joinedRange(source, index, range);
    if (std::holds_alternative<ProcessStep>(source.recipe->step))
        return plainRangeOf(source, range);
    if (const auto* map = std::get_if<MapStep>(&source.recipe->step))
        return {range.first, range.end + map->ahead()};
    if (const auto* resample = std::get_if<ResampleStep>(&source.recipe->step)) {
        const Polyphase& shape = resample->polyphase;
        return mirroredRange(
            {shape.place(range.first).firstInput, shape.place(range.end - 1).firstInput + shape.width},
            input.sampleCount());
    }
    const FilterBlocks blocks = filterBlocksOf(source);
    return mirroredRange({blocks.firstInput(range.first / blocks.outputs),
                          blocks.firstInput((range.end - 1) / blocks.outputs) + blocks.size},
                         input.sampleCount());
}

class Checker {
public:
    Checker(Backend& subject, Backend& reference, Precision precision, const Control& control)
        : subject_(subject), reference_(reference), precision_(precision), quiet_{control.stop} {}

    /// Checks the step that gave `values`, and those beneath it.
    void checkStep(const SampleSource& source, int64_t first, std::span<const double> values) {
        const IndexRange range{first, first + std::ssize(values) / source.parts()};
        const auto* process = source.recipe ? std::get_if<ProcessStep>(&source.recipe->step) : nullptr;
        SampleSource alone = source;
        double yardstick = 0;
        double limit = directLimit;
        if (source.recipe) {
            const Precision own = precision_;
            precision_ = process != nullptr ? process->precisionBeneath(own) : own;
            Recipe recipe = *source.recipe;
            for (size_t index = 0; index < recipe.inputs.size(); ++index) {
                SampleSource& input = recipe.inputs[index];
                const double peak = checkRange(input, rangeRead(source, index, range), {});
                yardstick = std::max(yardstick, peak * std::abs(source.gain));
                input = samplesFrom(subject_, input, precision_, quiet_.stop);
            }
            precision_ = own;
            if (std::holds_alternative<ConvolveStep>(recipe.step))
                limit = 2 * errorLimit(filterBlocksOf(source).size, precision_);
            alone.recipe = std::make_shared<const Recipe>(std::move(recipe));
        }
        if (process != nullptr) {
            checkProcessed(*process, alone, range, values, std::max(yardstick, silence));
            return;
        }
        Values expected(values.size());
        reference_.samples({alone, first, range.end - first, Precision::Double}, expected, quiet_);
        yardstick = std::max(yardstick, peakOf(expected));
        for (size_t at = 0; at < values.size(); ++at)
            if (const double error = relativeError(values[at], expected[at], yardstick); error > 0 || at == 0)
                worst.keepWorst({error, limit, 0, first + int64_t(at) / source.parts()});
    }

    void checkProcessed(const ProcessStep& step, const SampleSource& source, IndexRange range,
                        std::span<const double> values, double inputPeak) {
        const std::vector<double> expected = plainlyProcessed(source, range);
        const double peak = std::max(inputPeak, peakOf(expected));
        const int size = step.processor.stateSize();
        for (size_t at = 0; at < values.size(); ++at) {
            const int64_t sample = range.first + int64_t(at) / source.parts();
            double yardstick = peak;
            if (const auto index = int(sample % size); step.surveys)
                yardstick = std::max((index < size - 2 ? inputPeak : 1) * stateScale(step, index),
                                     std::abs(expected[at]));
            if (const double error = relativeError(values[at], expected[at], yardstick); error > 0 || at == 0)
                worst.keepWorst({error, processLimit, 0, sample});
        }
    }

    /// Returns the greatest magnitude in the range.
    double checkRange(const SampleSource& source, IndexRange range, const Control& control) {
        double peak = 0;
        for (int64_t first = range.first; first < range.end; first += pieceSamples) {
            control.advance(double(first - range.first) / double(range.end - range.first));
            const SamplesJob job{source, first, std::min(pieceSamples, range.end - first), precision_};
            Values values(job.resultSize());
            (source.recipe ? subject_ : reference_).samples(job, values, quiet_);
            if (source.recipe)
                checkStep(source, first, values);
            peak = std::max(peak, peakOf(values));
        }
        return peak;
    }

    void checkSummary(SamplesJob job, std::span<const double> given, const Control& control) {
        const double peak = checkRange(job.source, {job.first, job.first + job.count}, control);
        job.source = samplesFrom(subject_, job.source, precision_, quiet_.stop);
        std::array<double, summary::Fields> expected{};
        reference_.samples(job, expected, quiet_);
        const double count = expected[summary::Count];
        const std::array yardsticks{0.0,  peak * count, peak * count, expected[summary::SumOfSquares],
                                    peak, peak};
        for (int field = 0; field < summary::Fields; ++field)
            worst.keepWorst({relativeError(given[field], expected[field], yardsticks[field]), directLimit});
    }

    CrossCheck worst{.limit = directLimit};

private:
    Backend& subject_;
    Backend& reference_;
    Precision precision_;
    Control quiet_;
};

void collectPasses(const SampleSource& source, std::set<const std::vector<SamplesJob>*>& lists) {
    if (!source.recipe)
        return;
    if (source.recipe->passes)
        lists.insert(source.recipe->passes.get());
    for (const SampleSource& input : source.recipe->inputs)
        collectPasses(input, lists);
}

} // namespace

CrossCheck checkSamples(Backend& subject, Backend& reference, const SamplesJob& job,
                        std::span<const double> out, const Control& control) {
    Checker checker(subject, reference, job.precision, control);
    if (job.summarise)
        checker.checkSummary(job, out, control);
    else
        checker.checkStep(job.source, job.first, out);
    return checker.worst;
}

CrossCheck checkRecipe(Backend& subject, Backend& reference, const FramesJob& job, const Control& control) {
    if (!job.source.recipe)
        return {.limit = directLimit};
    IndexRange range{job.source.sampleCount(), 0};
    if (!job.envelopeEdges.empty())
        range = {job.envelopeEdges.front(), job.envelopeEdges.back()};
    for (const PooledOutput& output : job.outputs)
        range = {std::min(range.first, job.grid.start(output.columnEdges.front())),
                 std::max(range.end, job.grid.start(output.columnEdges.back() - 1) + job.size())};
    Checker checker(subject, reference, job.precision, control);
    checker.checkRange(job.source, range, control);
    return checker.worst;
}

CrossCheck checkPasses(Backend& subject, Backend& reference, const SampleSource& source,
                       const Control& control) {
    std::set<const std::vector<SamplesJob>*> lists;
    collectPasses(source, lists);
    CrossCheck worst{.limit = directLimit};
    for (const std::vector<SamplesJob>* list : lists) {
        for (const SamplesJob& job : *list) {
            Values out(job.resultSize());
            subject.samples(job, out, {control.stop});
            worst.keepWorst(checkSamples(subject, reference, job, out, {control.stop}));
        }
    }
    return worst;
}

FramesJob onSamplesOf(Backend& subject, FramesJob job, const Control& control) {
    job.source = samplesFrom(subject, job.source, job.precision, control.stop);
    return job;
}

} // namespace sidelobe
