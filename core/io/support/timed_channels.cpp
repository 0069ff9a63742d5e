#include "core/io/support/timed_channels.h"

#include "core/io/support/names.h"
#include "core/io/support/resample.h"
#include "core/signal/block_reader.h"

#include <cmath>

namespace sidelobe::io {
namespace {

std::vector<std::string> describeUnevenness(const TimeColumn& time) {
    const Timing& timing = time.timing;
    std::vector<std::string> findings;
    if (timing.gapCount > 0)
        findings.push_back(fmt::format("Time in {} has {} gap(s), where {} are missing in all. The longest "
                                       "step is {}, before sample {}.",
                                       time.name, timing.gapCount, formatSeconds(timing.lostInGaps),
                                       formatSeconds(timing.longestStep), timing.sampleAfterLongestStep));
    if (timing.jitters()) {
        findings.push_back(fmt::format("Time in {} has jitter: its steps run from {} to {}", time.name,
                                       formatSeconds(timing.leastStep), formatSeconds(timing.mostStep)));
        findings.back() += timing.deviation > 0 ? fmt::format(", and samples lie up to {} off an even grid.",
                                                              formatSeconds(timing.deviation))
                                                : ".";
    }
    return findings;
}

void resampleAll(Input& input, const TimeColumn& time, std::span<Channel* const> channels, double rateHz) {
    const Timing& timing = time.timing;
    if (timing.backwardSteps > 0)
        throw input.error("cannot be resampled, because time in {} steps back {} time(s). Sort or split the "
                          "file, or leave out --resample.",
                          time.name, timing.backwardSteps);
    const double count = std::floor((timing.last - timing.first) * rateHz + 1e-6) + 1;
    input.cache.expect(8 * count * double(channels.size()));
    const EvenGrid grid{timing.first, rateHz, int64_t(count), bridgedSteps / *timing.rateHz};
    for (Channel* channel : channels) {
        channel->source = resampled(input, time.seconds, channel->source, grid);
        channel->rateHz = rateHz;
    }
}

/// Coarse stamps fit more than one rate. Finer digits, or a stated rate, may tell which it is.
Timing settledTiming(const TimeColumn& time, std::optional<double> statedHz) {
    Timing timing = time.timing;
    if (!timing.rateHz || timing.roundedTo == 0)
        return timing;
    const double driftSeconds =
        std::abs(statedHz.value_or(0) / *timing.rateHz - 1) * (timing.last - timing.first);
    if (statedHz && driftSeconds <= timing.roundedTo) {
        timing.rateHz = statedHz;
        timing.maybeDropped = 0;
    }
    const bool finerDigits = time.resolutionSeconds > 0 && 5 * time.resolutionSeconds < timing.roundedTo;
    const bool statedAsTicks = std::abs(statedHz.value_or(0) * timing.roundedTo - 1) < 1e-3;
    return timing.maybeDropped > 0 && (finerDigits || statedAsTicks) ? timing.withDrops() : timing;
}

} // namespace

Timing measureTiming(const Input& input, const SampleSource& seconds, int64_t most) {
    constexpr int64_t step = 1 << 16;
    const BlockReader reader(seconds);
    const int64_t total = std::min(most, seconds.sampleCount());
    TimeAxis axis;
    std::vector<double> block;
    for (int64_t done = 0; done < total; done += step) {
        input.control.throwIfStopped();
        block.resize(size_t(std::min(step, total - done)));
        reader.readValues(done, block);
        axis.add(block);
    }
    return axis.timing();
}

void applyTime(Input& input, const TimeColumn& measured, std::span<Channel* const> channels,
               Recording& recording) {
    const TimeColumn time{measured.name, settledTiming(measured, channels[0]->rateHz), measured.seconds};
    const Timing& timing = time.timing;
    if (!timing.rateHz) {
        recording.warnings.push_back(
            fmt::format("Time in {} does not advance, so it gives no rate.", time.name));
        return;
    }
    for (Channel* channel : channels)
        channel->rateHz = timing.rateHz;
    recording.notes.push_back(
        fmt::format("Time in {} gives a rate of {:.9g} Hz.", time.name, *timing.rateHz));
    if (timing.roundedTo > 0)
        recording.notes.push_back(
            fmt::format("Its stamps are rounded to {}.", formatSeconds(timing.roundedTo)));
    if (timing.maybeDropped > 0 && !input.options.rateHz)
        recording.warnings.push_back(fmt::format(
            "Time in {0} is either {1:.6g} Hz in stamps that are rounded to {2}, as was taken, or {3:.6g} Hz "
            "with {4} gap(s) of one sample. For that, give --rate {3:.6g} --resample.",
            time.name, *timing.rateHz, formatSeconds(timing.roundedTo), *timing.withDrops().rateHz,
            timing.maybeDropped));

    const bool resample = input.options.resample && (!timing.isEven() || input.options.rateHz);
    for (const std::string& finding : describeUnevenness(time)) {
        if (resample)
            recording.notes.push_back(finding);
        else
            recording.warnings.push_back(finding + " The samples are taken as evenly spaced; --resample puts "
                                                   "them on an even grid.");
    }
    if (resample) {
        const double rateHz = input.options.rateHz.value_or(*timing.rateHz);
        resampleAll(input, time, channels, rateHz);
        recording.notes.push_back(
            fmt::format("Resampled to an even grid at {:.9g} Hz. Gaps of more than {} steps stay missing.",
                        rateHz, bridgedSteps));
        if (rateHz < 0.95 * *timing.rateHz)
            recording.warnings.emplace_back("--resample does not filter, so at this lower rate whatever lies "
                                            "above half of it is aliased.");
    } else if (timing.backwardSteps > 0) {
        recording.warnings.push_back(
            fmt::format("Time in {} steps back {} time(s). The samples are taken in the file's order.",
                        time.name, timing.backwardSteps));
    }
}

} // namespace sidelobe::io
