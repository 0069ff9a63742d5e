#include "core/compute/processed.h"

#include "core/compute/recipe.h"

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

/// A longer warm-up would make a zoom slow, and cells so long that few threads could share them.
constexpr double longestWarmUp = 1 << 17;
constexpr int64_t mostCheckpointNumbers = 1 << 19;
constexpr double storedSamplesPerCell = 1 << 15;

int64_t powerOfTwoFrom(double least) {
    return int64_t(std::bit_ceil(uint64_t(std::max<double>(least, processTile))));
}

std::vector<double> run(Backend& backend, const SamplesJob& job, const Control& control, Processed& result) {
    std::vector<double> out(job.resultSize());
    result.report.add(backend.samples(job, out, control));
    result.jobs.push_back(job);
    return out;
}

/// The state at each cell's start is that at the last one's, carried across it, joined with what its samples
/// leave.
std::vector<double> checkpointsFrom(std::span<const double> survey, const ProcessStep& step, int parts) {
    StateTransition acrossCell(step.processor);
    for (int64_t samples = 1; samples < step.cells.samples; samples *= 2)
        acrossCell = acrossCell.doubled();
    const auto size = size_t(step.processor.stateSize());
    const size_t numbers = size * parts;
    std::vector<double> checkpoints(numbers + survey.size());
    for (int part = 0; part < parts; ++part) {
        std::vector<long double> state(size);
        for (size_t first = part; first < survey.size(); first += numbers) {
            state = acrossCell(state);
            for (size_t index = 0; index < size; ++index) {
                const Process kind = index < size - 2 ? step.processor.rule.kind : Process::Sum;
                state[index] = joinedStates<long double>(kind, state[index], survey[first + index * parts]);
                checkpoints[numbers + first + index * parts] = double(state[index]);
            }
        }
    }
    return checkpoints;
}

} // namespace

Processed processedInCells(Backend& backend, Processor processor, const SampleSource& input,
                           int64_t cellSamples, const Control& control) {
    Processed result;
    ProcessStep step{std::move(processor), {cellSamples}};
    const int64_t count = input.sampleCount();
    const int64_t surveyed = (count - 1) / cellSamples;
    std::vector<double> survey;
    if (surveyed > 0) {
        const int64_t states = surveyed * step.processor.stateSize();
        const ProcessStep surveyor{step.processor, step.cells, {}, true};
        survey = run(backend, {recipeSource({surveyor, {input}}, input.complex, states), 0, states}, control,
                     result);
        result.report.samples = surveyed * cellSamples;
    }
    step.checkpoints = checkpointsFrom(survey, step, input.parts());
    if (step.processor.rule.kind != Process::Filter) {
        const int64_t rest = count - surveyed * cellSamples;
        const std::vector<double> ofRest =
            run(backend, {input, count - rest, rest, Precision::Double, true}, {control.stop}, result);
        const auto doubts = std::span(step.checkpoints).last(2 * input.parts());
        result.metGaps = ofRest[summary::Count] < double(rest) || std::ranges::max(doubts) > 0;
    }
    result.source = recipeSource({std::move(step), {input}}, input.complex, count);
    return result;
}

Processed processed(Backend& backend, Processor processor, const SampleSource& input,
                    const Control& control) {
    const int64_t count = input.sampleCount();
    // Each sample of a slow channel may stand for very many of a file.
    const double least = storedSamplesPerCell / std::max(costOf(input).storedSamples, 1.0);
    if (const double memory = processor.memory(); memory <= longestWarmUp) {
        const auto warmUp = int64_t(std::ceil(memory / processTile)) * processTile;
        const Cells cells{powerOfTwoFrom(std::max(least, 4.0 * double(warmUp))), warmUp};
        return {recipeSource({ProcessStep{std::move(processor), cells}, {input}}, input.complex, count)};
    }
    const int64_t mostCells = mostCheckpointNumbers / (processor.stateSize() * input.parts());
    const int64_t cellSamples = powerOfTwoFrom(std::max(least, std::ceil(double(count) / double(mostCells))));
    return processedInCells(backend, std::move(processor), input, cellSamples, control);
}

} // namespace sidelobe
