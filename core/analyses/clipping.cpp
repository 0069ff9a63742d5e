#include "core/analyses/clipping.h"

#include "core/compute/backend_samples.h"
#include "core/compute/recipe.h"
#include "core/signal/block_reader.h"
#include "core/spectra/common_time.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

Extremes extremesOf(Measuring& measuring, const SampleSource& source, SampleRange range) {
    FramesJob job{.source = source};
    Extremes::request(job, range);
    const FramesResult result = runFrames(measuring.backend, job, {measuring.control.stop});
    measuring.result.report.add(result.report);
    Extremes extremes;
    extremes.add(job, result);
    return extremes;
}

struct Faults {
    bool clipped = false;
    bool dead = false;
};

/// Some outputs of a recipe, in the samples of one of its inputs.
struct Beneath {
    SampleRange own;   ///< those at the same places
    SampleRange reach; ///< those that count towards them, as a filter reads around each place
};

/// How many samples before an output still count towards it, by more than about 1e-4.
double pastOf(const Processor& processor) {
    if (processor.rule.kind == Process::Filter)
        return processor.memory() / 4;
    return processor.rule.kind == Process::Sum ? HUGE_VAL : 0;
}

Beneath beneath(const SampleSource& derived, size_t index, const Beneath& outputs) {
    const auto& step = derived.recipe->step;
    const auto rangeUnder = [&](SampleRange range, bool withReach) -> SampleRange {
        if (range.count() <= 0)
            return {};
        if (std::holds_alternative<JoinStep>(step)) {
            const IndexRange joined = joinedRange(derived, index, {range.first, range.end});
            return {joined.first, joined.end};
        }
        int64_t before = 0;
        int64_t after = 0;
        if (const auto* filter = std::get_if<ConvolveStep>(&step)) {
            before = after = filter->tapCount() / 2;
            const int64_t shift = filter->delay - (filter->tapCount() - 1) / 2;
            range = {range.first * filter->down + shift, (range.end - 1) * filter->down + shift + 1};
        } else if (const auto* resample = std::get_if<ResampleStep>(&step)) {
            before = after = resample->polyphase.width / 2;
            range = {resample->polyphase.place(range.first).firstInput + before,
                     resample->polyphase.place(range.end - 1).firstInput + before + 1};
        } else if (const auto* process = std::get_if<ProcessStep>(&step)) {
            before = int64_t(std::min(pastOf(process->processor), double(range.first)));
        }
        if (withReach)
            range = {range.first - before, range.end + after};
        const int64_t count = derived.recipe->inputs[index].sampleCount();
        return {std::clamp<int64_t>(range.first, 0, count), std::clamp<int64_t>(range.end, 0, count)};
    };
    return {rangeUnder(outputs.own, false), rangeUnder(outputs.reach, true)};
}

/// Whether there are finite samples, and they all have one value. It reads only as far as the first change.
bool isConstant(Measuring& measuring, const SampleSource& source, SampleRange range) {
    const BlockReader reader(
        samplesFrom(measuring.backend, source, Precision::Double, measuring.control.stop));
    const auto parts = size_t(source.parts());
    std::array<double, 2> held{NAN, NAN};
    std::vector<double> values;
    // A live channel shows itself within a few samples.
    for (int64_t first = range.first, step = 64; first < range.end;
         first += std::ssize(values) / int64_t(parts)) {
        measuring.control.throwIfStopped();
        values.resize(std::min(step, range.end - first) * parts);
        step = std::min<int64_t>(4 * step, 1 << 16);
        reader.readValues(first, values);
        for (size_t at = 0; at < values.size(); ++at) {
            double& last = held[at % parts];
            if (std::isfinite(values[at]) && values[at] != last &&
                !std::isnan(std::exchange(last, values[at])))
                return false;
        }
    }
    return !std::isnan(held[0]);
}

void addFaultsOfInputs(Measuring& measuring, const SampleSource& derived, const Beneath& outputs,
                       Faults& faults) {
    for (size_t index = 0; derived.recipe && index < derived.recipe->inputs.size(); ++index) {
        const SampleSource& input = derived.recipe->inputs[index];
        const Beneath ranges = beneath(derived, index, outputs);
        if (ranges.reach.count() <= 0)
            continue;
        if (input.recipe || input.supplier) {
            addFaultsOfInputs(measuring, input, ranges, faults);
            continue;
        }
        faults.clipped =
            faults.clipped ||
            extremesOf(measuring, input, ranges.reach).areCut(input, railOf(input), measuring.control);
        faults.dead = faults.dead || isConstant(measuring, input, ranges.own);
    }
}

void doubtDead(Measuring& measuring, const Channel& channel, bool itself) {
    measuring.doubt(
        DoubtKind::Dead,
        fmt::format("Channel \"{}\" {} not change in the selection, as if nothing were connected.",
                    channel.name, itself ? "does" : "comes from one that does"));
}

} // namespace

void checkExtremes(Measuring& measuring, const Extremes& extremes) {
    const Channel& channel = measuring.channel();
    const std::optional<double> limit = channel.clipLevel ? channel.clipLevel : railOf(channel.source);
    const Faults own{extremes.areCut(channel.source, limit, measuring.control), extremes.areOne()};
    Faults inherited;
    addFaultsOfInputs(measuring, channel.source, {measuring.range(), measuring.range()}, inherited);
    if (own.clipped || inherited.clipped)
        measuring.doubt(
            DoubtKind::Clipped,
            fmt::format("Channel \"{}\" {} clipped: runs of samples lie flat at a limit. Levels read "
                        "low, and distortion high.",
                        channel.name, own.clipped ? "is" : "comes from one that is"));
    if (own.dead || inherited.dead)
        doubtDead(measuring, channel, own.dead);
}

void checkExtremes(Measuring& measuring) {
    checkExtremes(measuring, extremesOf(measuring, measuring.channel().source, measuring.range()));
}

bool checkDead(Measuring& measuring, const Channel& channel, SampleRange range) {
    if (!isConstant(measuring, channel.source, range))
        return false;
    doubtDead(measuring, channel, true);
    return true;
}

void checkSamples(Measuring& measuring) {
    checkExtremes(measuring);
    measuring.checkMissing(
        findMissing(measuring.channel().source, measuring.range(), 1, {measuring.control.stop}));
}

void checkSamplesOf(const Call& call, size_t index, Measuring& joint) {
    const Channel& channel = call.scope.channels[index];
    const int64_t shift = std::llround(samplesAfter(joint.channel(), channel).value_or(0));
    const auto placeOf = [&](int64_t sample) {
        return std::clamp<int64_t>(sample + shift, 0, channel.sampleCount());
    };
    Measuring alone(call, index, channel, {placeOf(joint.range().first), placeOf(joint.range().end)});
    checkSamples(alone);
    joint.adopt(std::move(alone).finish());
}

} // namespace sidelobe
