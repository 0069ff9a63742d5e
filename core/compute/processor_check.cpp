#include "core/compute/processor_check.h"

#include "core/signal/block_reader.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t pieceSamples = 1 << 20;

struct PlainRun {
    Hold hold;
    std::vector<long double> state;

    double take(const Processor& processor, double sample) {
        const Drive drive = hold.take(processor.rule, sample);
        const long double output = processor.advance(state, drive.input, drive.change);
        const long double doubt = processor.sections.back().advance<long double>(
            state[state.size() - 2], state.back(), drive.doubt, 0);
        return resultOf(processor.rule, sample, drive.change, double(output), double(doubt));
    }

    /// Subnormal numbers are slow.
    void dropWhatHasDied() {
        std::ranges::replace_if(
            state, [](long double number) { return std::abs(number) < 1e-280L; }, 0);
    }
};

/// One for each part, at the start of that cell's run.
std::vector<PlainRun> runsOf(const ProcessStep& step, int64_t cell, const BlockReader& input) {
    const int parts = input.source().parts();
    const int64_t start = step.cells.runStart(cell);
    const int64_t held = std::min<int64_t>(start, longestHold + 1);
    std::vector<double> values(held * parts);
    input.readValues(start - held, values);
    std::vector<PlainRun> runs;
    for (int part = 0; part < parts; ++part) {
        const std::vector<double> state = step.startOf(cell, part, parts);
        const auto sampleAt = [&](int64_t at) { return values[(at - start + held) * parts + part]; };
        runs.push_back({holdBefore(start, sampleAt), {state.begin(), state.end()}});
    }
    return runs;
}

/// Adds the states of a survey's cell that lie in the range, and puts the runs to rest.
void takeStates(std::span<PlainRun> runs, int64_t cell, IndexRange range, std::vector<double>& results) {
    const int64_t size = std::ssize(runs[0].state);
    for (int64_t at = std::max(range.first, cell * size); at < std::min(range.end, (cell + 1) * size); ++at)
        for (const PlainRun& run : runs)
            results.push_back(double(run.state[at % size]));
    for (PlainRun& run : runs)
        std::ranges::fill(run.state, 0);
}

int64_t firstCellOf(const ProcessStep& step, IndexRange range) {
    return step.surveys ? range.first / step.processor.stateSize()
                        : std::max<int64_t>(range.first - 1, 0) / step.cells.samples;
}

} // namespace

IndexRange plainRangeOf(const SampleSource& source, IndexRange range) {
    const auto& step = std::get<ProcessStep>(source.recipe->step);
    return {std::max<int64_t>(step.cells.runStart(firstCellOf(step, range)) - longestHold - 1, 0),
            step.surveys ? step.cells.end((range.end - 1) / step.processor.stateSize()) : range.end};
}

std::vector<double> plainlyProcessed(const SampleSource& source, IndexRange range) {
    const auto& step = std::get<ProcessStep>(source.recipe->step);
    const BlockReader input(source.recipe->inputs[0]);
    const int64_t cell = firstCellOf(step, range);
    const int64_t end = plainRangeOf(source, range).end;
    std::vector<PlainRun> runs = runsOf(step, cell, input);
    std::vector<double> results;
    std::vector<double> values;
    for (int64_t at = step.cells.runStart(cell); at < end;) {
        values.resize(std::min(pieceSamples, end - at) * source.parts());
        input.readValues(at, values);
        for (auto value = values.begin(); value != values.end();) {
            for (PlainRun& run : runs) {
                const double result = run.take(step.processor, *value++);
                if (!step.surveys && at >= range.first)
                    results.push_back(result);
                if (at % 64 == 0)
                    run.dropWhatHasDied();
            }
            if (++at % step.cells.samples == 0 && step.surveys)
                takeStates(runs, at / step.cells.samples - 1, range, results);
        }
    }
    for (double& result : results)
        result = (result - source.zero) * source.gain;
    return results;
}

double stateScale(const ProcessStep& step, int index) {
    const Section& section = step.processor.sections[index / 2];
    const double lasts = std::min(double(step.cells.samples), 1 / (1 - poleRadius(section)));
    const double driven =
        index % 2 == 0 ? lasts : lasts * std::min(lasts, 1 / std::sqrt(std::abs(section.spread)));
    return driven + std::abs(section.steady[index % 2]);
}

} // namespace sidelobe
