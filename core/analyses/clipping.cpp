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

void addFaultsOfInputs(Measuring& measuring, const SampleSource& derived, Faults& faults) {
    if (!derived.recipe)
        return;
    for (const SampleSource& input : derived.recipe->inputs) {
        if (input.recipe || input.supplier) {
            addFaultsOfInputs(measuring, input, faults);
            continue;
        }
        const auto count = double(input.sampleCount());
        const double ratio = count / double(measuring.channel().sampleCount());
        const SampleRange range{int64_t(double(measuring.range().first) * ratio),
                                int64_t(std::min(std::ceil(double(measuring.range().end) * ratio), count))};
        const Extremes extremes = extremesOf(measuring, input, range);
        faults.clipped = faults.clipped || extremes.areCut(input, {}, measuring.control);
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
    const Faults own{extremes.areCut(channel.source, channel.clipLevel, measuring.control),
                     extremes.areOne()};
    Faults inherited;
    addFaultsOfInputs(measuring, channel.source, inherited);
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
