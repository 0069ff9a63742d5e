#include "core/compute/recipe.h"

#include "core/compute/samples_job.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace sidelobe {
namespace {

void require(bool holds, const char* rule) {
    if (!holds)
        throw std::invalid_argument(std::string("Invalid recipe: ") + rule);
}

void validateStep(const MapStep& map, const SampleSource& source) {
    const std::vector<SampleSource>& inputs = source.recipe->inputs;
    require(inputs.size() <= maxMapInputs, "too many inputs");
    for (const SampleSource& input : inputs)
        require(source.sampleCount() + map.ahead() <= input.sampleCount(), "an input is too short");
    std::array<bool, 256> written{};
    for (const Instruction& instruction : map.code) {
        require(instruction.op >= Op::Load && int(instruction.op) < opCount, "an unknown instruction");
        const std::array operands{instruction.a, instruction.b, instruction.c};
        for (int index = 0; index < operandCount(instruction.op); ++index)
            require(written[operands[index]], "a register is read before it is written");
        if (instruction.op == Op::Load)
            require(instruction.a < inputs.size() && instruction.b < inputs[instruction.a].parts(),
                    "an unknown input");
        written[instruction.target] = true;
    }
    require(map.registers() <= maxRegisters, "too many registers");
    require(written[map.results[0]] && written[map.results[source.parts() - 1]], "no result");
}

const SampleSource& onlyInput(const SampleSource& source) {
    const std::vector<SampleSource>& inputs = source.recipe->inputs;
    require(inputs.size() == 1 && inputs[0].sampleCount() > 0, "a filter takes one input");
    return inputs[0];
}

void validateStep(const ConvolveStep& filter, const SampleSource& source) {
    require(source.complex == (onlyInput(source).complex || filter.complexTaps), "the wrong kind of samples");
    require(filter.tapCount() >= 1 && filter.tapCount() <= maxTaps && filter.down >= 1 &&
                filter.down <= maxTaps,
            "bad taps");
}

void validateStep(const ResampleStep& step, const SampleSource& source) {
    const Polyphase& shape = step.polyphase;
    require(source.complex == onlyInput(source).complex, "the wrong kind of samples");
    require(std::min(shape.up, shape.down) >= 1 && std::max(shape.up, shape.down) <= INT32_MAX,
            "a bad ratio");
    require(shape.phases >= 1 && shape.width >= 2 &&
                std::ssize(step.taps) == (int64_t(shape.phases) + 1) * shape.width,
            "bad taps");
}

void validateStep(const JoinStep& join, const SampleSource& source) {
    const std::vector<SampleSource>& inputs = source.recipe->inputs;
    const auto isLeaf = [](const SampleSource& input) {
        return !input.recipe || input.recipe->inputs.empty();
    };
    require(inputs.size() == 1 || (inputs.size() == 3 && isLeaf(inputs[0]) && isLeaf(inputs[2])),
            "a join takes one input or three");
    int64_t count = 0;
    for (const SampleSource& input : inputs) {
        require(input.complex == source.complex, "the wrong kind of samples");
        require(input.sampleCount() > 0 && input.sampleCount() <= INT64_MAX - count, "a bad length");
        count += input.sampleCount();
    }
    require(join.first >= 0 && source.sampleCount() <= count - join.first, "the inputs are too short");
}

void validateStep(const ProcessStep& step, const SampleSource& source) {
    const SampleSource& input = onlyInput(source);
    const Process kind = step.processor.rule.kind;
    const int64_t size = step.processor.stateSize();
    const auto [samples, warmUp] = step.cells;
    require(source.complex == input.complex, "the wrong kind of samples");
    require(kind == Process::Filter ? size >= 4 && size <= 2 * (maxSections + 1)
                                    : kind > Process::Filter && kind <= Process::Latch && size == 4,
            "a bad processor");
    require(warmUp >= 0 && warmUp < samples && samples % processTile == 0 && warmUp % processTile == 0,
            "bad cells");
    const int64_t cells = (input.sampleCount() - 1) / samples + 1;
    const bool hasCheckpoints = warmUp == 0 && !step.surveys;
    require(std::ssize(step.checkpoints) == (hasCheckpoints ? cells * size * source.parts() : 0),
            "bad checkpoints");
    require(step.surveys ? warmUp == 0 && source.sampleCount() <= input.sampleCount() / samples * size
                         : source.sampleCount() <= input.sampleCount(),
            "the input is too short");
}

} // namespace

std::vector<double> ProcessStep::startOf(int64_t cell, int part, int parts) const {
    std::vector<double> state(processor.stateSize());
    for (size_t index = 0; index < state.size() && !checkpoints.empty(); ++index)
        state[index] = checkpoints[(cell * state.size() + index) * parts + part];
    return state;
}

int MapStep::registers() const {
    int count = 0;
    for (const Instruction& instruction : code)
        count = std::max(count, instruction.target + 1);
    return count;
}

int MapStep::ahead() const {
    int samples = 0;
    for (const Instruction& instruction : code)
        samples = std::max<int>(samples, instruction.op == Op::Load ? instruction.c : 0);
    return samples;
}

std::array<double, 2> ConvolveStep::tapSum() const {
    std::array<long double, 2> sums{};
    for (size_t at = 0; at < taps.size(); ++at)
        sums[complexTaps ? at % 2 : 0] += taps[at];
    return {double(sums[0]), double(sums[1])};
}

MapStep copyStep(bool complex) {
    return {{{Op::Load, 0, 0, 0}, {Op::Load, 1, 0, uint8_t(complex ? 1 : 0)}}, {0, 1}};
}

SampleSource recipeSource(Recipe recipe, bool complex, int64_t sampleCount) {
    SampleSource source = suppliedSource(nullptr, complex, sampleCount);
    source.recipe = std::make_shared<const Recipe>(std::move(recipe));
    return source;
}

void validateRecipe(const SampleSource& source) {
    if (!source.recipe)
        return;
    std::visit([&](const auto& step) { validateStep(step, source); }, source.recipe->step);
    for (const SampleSource& input : source.recipe->inputs)
        validateRecipe(input);
}

void validate(const SamplesJob& job) {
    require(job.first >= 0 && job.count >= 1 && job.count <= job.source.sampleCount() - job.first,
            "samples outside the channel");
    validateRecipe(job.source);
}

FilterBlocks filterBlocksOf(const SampleSource& source) {
    const auto& filter = std::get<ConvolveStep>(source.recipe->step);
    const int64_t taps = filter.tapCount();
    // A larger FFT wastes less on the overlap, but leaves the cache.
    const auto size =
        int64_t(std::bit_ceil(uint64_t(std::max<int64_t>(4096, taps * (taps <= 16384 ? 4 : 2)))));
    return {size, taps, filter.delay, filter.down, (size - taps) / filter.down + 1, source.complex ? 1 : 2};
}

IndexRange mirroredRange(IndexRange range, int64_t count) {
    const int64_t a = mirrored(range.first, count);
    const int64_t b = mirrored(range.end - 1, count);
    const auto turnsAtMultiple = [&](int64_t origin) {
        const int64_t past = ((range.end - 1 - origin) % (2 * count) + 2 * count) % (2 * count);
        return range.end - 1 - past >= range.first;
    };
    return {turnsAtMultiple(0) ? 0 : std::min(a, b), turnsAtMultiple(count) ? count : std::max(a, b) + 1};
}

IndexRange joinedRange(const SampleSource& source, size_t input, IndexRange range) {
    const std::vector<SampleSource>& inputs = source.recipe->inputs;
    int64_t shift = std::get<JoinStep>(source.recipe->step).first;
    for (size_t earlier = 0; earlier < input; ++earlier)
        shift -= inputs[earlier].sampleCount();
    const int64_t count = inputs[input].sampleCount();
    return {std::clamp<int64_t>(range.first + shift, 0, count),
            std::clamp<int64_t>(range.end + shift, 0, count)};
}

RecipeCost costOf(const SampleSource& source) {
    if (!source.recipe)
        return {.storedSamples = 1, .storedBytes = double(source.sampleBytes())};
    if (std::holds_alternative<JoinStep>(source.recipe->step)) {
        const std::vector<SampleSource>& inputs = source.recipe->inputs;
        RecipeCost cost = costOf(inputs[inputs.size() / 2]);
        cost.steps += inputs.size() == 3 && (inputs[0].recipe || inputs[2].recipe) ? 2 : 0;
        return cost;
    }
    RecipeCost cost{.steps = 1};
    double inputsPerSample = 1;
    if (const auto* map = std::get_if<MapStep>(&source.recipe->step)) {
        cost.operations = 0.1 * double(map->code.size());
    } else if (const auto* resample = std::get_if<ResampleStep>(&source.recipe->step)) {
        inputsPerSample = double(resample->polyphase.down) / double(resample->polyphase.up);
        cost.operations = 0.1 * resample->polyphase.width * source.parts();
    } else if (const auto* process = std::get_if<ProcessStep>(&source.recipe->step)) {
        const double size = process->processor.stateSize();
        inputsPerSample = process->surveys ? double(process->cells.samples) / size : 1;
        cost.grain = process->surveys ? size : double(process->cells.samples) / 2;
        cost.operations = 0.3 * size * source.parts() * inputsPerSample;
    } else {
        const FilterBlocks blocks = filterBlocksOf(source);
        inputsPerSample = double(blocks.down);
        cost.grain = double(blocks.outputs * blocks.lanes);
        cost.operations = 2 * double(blocks.size) / cost.grain;
        cost.fftPoints = blocks.size;
    }
    for (const SampleSource& input : source.recipe->inputs) {
        const RecipeCost inner = costOf(input);
        cost.steps += inner.steps;
        cost.storedSamples += inner.storedSamples * inputsPerSample;
        cost.storedBytes += inner.storedBytes * inputsPerSample;
        cost.operations += inner.operations * inputsPerSample;
        cost.grain = std::max(cost.grain, inner.grain / inputsPerSample);
        cost.fftPoints += inner.fftPoints;
    }
    return cost;
}

} // namespace sidelobe
