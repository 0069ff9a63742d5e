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

/// The smaller magnitude of the two ends of a stored integer's range. An end at zero does not count.
std::optional<double> railOf(const SampleSource& source) {
    const NumberType type = source.widenedFrom.value_or(source.encoding.type);
    if (isFloat(type))
        return std::nullopt;
    const double steps = std::ldexp(1.0, 8 * bytesOf(type));
    const bool isUnsigned =
        withStoredType(type, [](auto stored) { return std::is_unsigned_v<decltype(stored)>; });
    const double below = source.zero + (isUnsigned ? 0 : steps / 2);
    const double above = steps - 1 - below;
    return (below > 0 ? std::min(below, above) : above) * std::abs(source.gain);
}

/// The samples of one input that stand at the places of these outputs.
SampleRange rangeBeneath(const SampleSource& derived, size_t index, SampleRange range) {
    const auto& step = derived.recipe->step;
    if (std::holds_alternative<JoinStep>(step)) {
        const IndexRange joined = joinedRange(derived, index, {range.first, range.end});
        return {joined.first, joined.end};
    }
    const int64_t count = derived.recipe->inputs[index].sampleCount();
    const auto placeOf = [&](int64_t sample) {
        if (const auto* filter = std::get_if<ConvolveStep>(&step))
            return sample * filter->down + filter->delay - (filter->tapCount() - 1) / 2;
        if (const auto* resample = std::get_if<ResampleStep>(&step))
            return resample->polyphase.place(sample).firstInput + resample->polyphase.width / 2;
        return sample;
    };
    return {std::clamp<int64_t>(placeOf(range.first), 0, count),
            std::clamp<int64_t>(placeOf(range.end - 1) + 1, 0, count)};
}

void addFaultsOfInputs(Measuring& measuring, const SampleSource& derived, SampleRange range, Faults& faults) {
    for (size_t index = 0; derived.recipe && index < derived.recipe->inputs.size(); ++index) {
        const SampleSource& input = derived.recipe->inputs[index];
        const SampleRange own = rangeBeneath(derived, index, range);
        if (own.count() <= 0)
            continue;
        if (input.recipe || input.supplier) {
            addFaultsOfInputs(measuring, input, own, faults);
            continue;
        }
        const Extremes extremes = extremesOf(measuring, input, own);
        faults.clipped = faults.clipped || extremes.areCut(input, railOf(input), measuring.control);
        faults.dead = faults.dead || extremes.areOne();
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
    addFaultsOfInputs(measuring, channel.source, measuring.range(), inherited);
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
    const BlockReader reader(
        samplesFrom(measuring.backend, channel.source, Precision::Double, measuring.control.stop));
    const auto parts = size_t(channel.source.parts());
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
    if (std::isnan(held[0]))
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
