#include "core/io/time/timed_channels.h"

#include "core/io/support/names.h"
#include "core/io/time/clock.h"
#include "core/io/time/counts.h"
#include "core/io/time/lost_rows.h"
#include "core/io/time/placement.h"
#include "core/io/time/row_order.h"
#include "core/signal/block_reader.h"
#include "core/signal/slices.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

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

std::string fateOfGaps(const Placement& placement) {
    const int64_t holes = placement.findings().holes;
    const std::string filled =
        holes > 0 ? fmt::format("The {} gap(s) of up to {} samples were filled by interpolation. ", holes,
                                longestHole)
                  : "";
    const char* kept = holes > 0 ? "The longer ones stay missing. " : "Those samples stay missing. ";
    return filled + (placement.gaps().count() > 0 ? kept : "") + "--keep-rows joins the rows.";
}

/// One column of stamps, and the channels that go by it.
class Placer {
public:
    Input& input;
    const TimeColumn& time;
    std::span<Channel* const> channels;
    Recording& recording;
    std::optional<double> statedHz = channels[0]->rateHz;
    Timing timing = settledTiming(time, statedHz);

    void run() {
        if (!timing.rateHz) {
            warn("Time in {} does not advance, so it gives no rate.", time.name);
            return;
        }
        const ReadOptions& options = input.options;
        const bool even = timing.isEven() && !(options.resample && options.rateHz);
        if (timing.roundedTo > 0)
            note("The stamps in {} are rounded to {}.", time.name, formatSeconds(timing.roundedTo));
        if (timing.maybeDropped > 0 && !options.rateHz)
            warn("Time in {0} is either {1:.6g} Hz in stamps that are rounded to {2}, as was taken, or "
                 "{3:.6g} Hz with {4} gap(s) of one sample. For that, give --rate {3:.6g} --resample.",
                 time.name, *timing.rateHz, formatSeconds(timing.roundedTo),
                 timing.withDrops().rateHz.value_or(0), timing.maybeDropped);
        if (options.keepRows) {
            if (!timing.isEven() || time.newestFirst)
                warn("Time in {} is uneven or runs backwards, but with --keep-rows the rows are taken as "
                     "stored, and as evenly spaced.",
                     time.name);
            setRate(rateNear(*timing.rateHz));
            return;
        }
        int64_t rows = 0;
        for (const Channel* channel : channels)
            rows = std::max(rows, channel->sampleCount());
        if (time.newestFirst) {
            for (Channel* channel : channels)
                reverse(input, *channel);
            note("The newest row comes first, so the rows were read from the last one up.");
        }
        std::optional<Channel> stamps;
        if (!even || mayHideLostRows())
            stamps = risingStamps(rows);
        if (even && (!stamps || samplingOf(*stamps).value_or(Sampling()).holes == 0)) {
            setRate(rateNear(*timing.rateHz));
            const double rowsBefore = double(time.newestFirst ? rows - 1 - timing.lastRow : timing.firstRow);
            setStart((time.newestFirst ? -timing.last : timing.first) - rowsBefore / *timing.rateHz);
            return;
        }
        place(stamps.value());
    }

private:
    template <class... Arguments>
    void note(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
        recording.notes.push_back(fmt::format(text, std::forward<Arguments>(arguments)...));
    }
    template <class... Arguments>
    void warn(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
        recording.warnings.push_back(fmt::format(text, std::forward<Arguments>(arguments)...));
    }

    double rateNear(double rateHz) const {
        return statedHz && std::abs(rateHz / *statedHz - 1) < time.statedRateShare ? *statedHz : rateHz;
    }

    void setRate(double rateHz) {
        for (Channel* channel : channels)
            channel->rateHz = rateHz;
        note("Time in {} gives a rate of {:.9g} Hz.", time.name, rateHz);
    }

    void setStart(double seconds) {
        for (Channel* channel : channels)
            channel->start = later(time.origin, seconds);
    }

    /// Coarse stamps have no long step where a row is lost, but leave their line by more than rounding does.
    bool mayHideLostRows() const {
        return timing.roundedTo * timing.rateHz.value_or(0) > 0.5 &&
               timing.deviation > 0.52 * timing.roundedTo;
    }

    Channel risingStamps(int64_t rows) const {
        Channel stamps{.source = sliced(time.seconds(), {0, rows})};
        if (time.newestFirst) {
            stamps.source.gain = -stamps.source.gain;
            reverse(input, stamps);
        }
        return stamps;
    }

    Stamps mended(const Channel& stamps) const {
        return {input, stamps.source, 1 / timing.rateHz.value_or(1)};
    }

    std::optional<Sampling> samplingOf(const Channel& stamps) const {
        const double usualHz = timing.rateHz.value_or(1);
        const bool finerDigits = time.resolutionSeconds > 0 && 5 * time.resolutionSeconds * usualHz < 1;
        const bool exact =
            timing.roundedTo == 0 && (finerDigits || std::abs(statedHz.value_or(0) / usualHz - 1) < 1e-6);
        std::optional<Sampling> sampling = findSampling(mended(stamps), timing, exact);
        if (input.options.resample) {
            sampling = sampling.value_or(Sampling{1 / usualHz});
            sampling->clock.reset();
        }
        return sampling;
    }

    /// Stamps that are only late may step back too, and their rows must keep their order.
    void sortIfOutOfOrder(Channel& stamps) {
        const auto isAsLong = [&](const Channel* own) { return own->sampleCount() == stamps.sampleCount(); };
        if (timing.backwardSteps == 0 || !std::ranges::all_of(channels, isAsLong))
            return;
        const std::optional<RowOrder> order = sortedRows(mended(stamps));
        if (!order || std::ranges::is_sorted(order->rows) ||
            (!order->exact && samplingOf(stamps).value_or(Sampling()).clock))
            return;
        reorder(input, *order, stamps);
        for (Channel* channel : channels)
            reorder(input, *order, *channel);
        warn("Time in {} steps back {} time(s), so the rows were sorted.", time.name, timing.backwardSteps);
        if (const Timing sorted = measureTiming(input, stamps.source); sorted.rateHz)
            timing = sorted;
    }

    void place(Channel& stamps) {
        sortIfOutOfOrder(stamps);
        const std::optional<Sampling> found = samplingOf(stamps);
        if (!found)
            throw input.needs("keep-rows",
                              fmt::format("has rows that share their time in {}, and those times keep to no "
                                          "steady rate. --keep-rows takes the rows as evenly spaced.",
                                          time.name));
        Sampling sampling = *found;
        const double ownHz = rateNear(tidiedRate(1 / sampling.finestSeconds.value_or(sampling.stepSeconds)));
        const double rateHz = input.options.resample ? input.options.rateHz.value_or(ownHz) : ownHz;
        if (sampling.clock)
            sampling.clock->stepSeconds = 1 / rateHz;
        const Placement placement(input, mended(stamps), sampling, rateHz, recording);
        for (Channel* channel : channels)
            placement.apply(*channel);
        setRate(rateHz);
        const Timing first = measureTiming(input, stamps.source, 1 << 16);
        setStart(first.first - double(first.firstRow) / ownHz);
        describe(sampling, placement, rateHz);
        if (rateHz < 0.95 * ownHz)
            warn("--resample does not filter, so at this lower rate whatever lies above half of it is "
                 "aliased.");
    }

    void describe(const Sampling& sampling, const Placement& placement, double rateHz) {
        const Placement::Findings& found = placement.findings();
        if (!sampling.clock)
            note("The samples were interpolated from the times in {} onto an even grid.", time.name);
        else if (const double late = sampling.clock->lateness * double(sampling.clock->packets.rows) / rateHz;
                 late > 0.01 / rateHz && timing.roundedTo == 0)
            note("The stamps in {} scatter by {} about a line, as when rows are stamped on arrival, so the "
                 "samples are even. If each was taken at its stamp, give --resample.",
                 time.name, formatSeconds(late));
        const Gaps& gaps = placement.gaps();
        if (const int64_t count = gaps.count() + found.holes; count > 0)
            warn("Time in {} has {} gap(s), where {} are missing in all. {}", time.name, count,
                 formatSeconds(found.holeSeconds + gaps.missingSamples() / rateHz), fateOfGaps(placement));
        if (found.crowdedRows > 0)
            warn("{} row(s) share a sample with the one before, as time in {} hardly advances to them. Their "
                 "peaks are kept; --keep-rows keeps all.",
                 found.crowdedRows, time.name);
        if (found.resets > 0)
            warn("Time in {} starts again or is set back {} time(s). The rows go on in the file's order.",
                 time.name, found.resets);
    }
};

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

void applyTime(Input& input, const TimeColumn& time, std::span<Channel* const> channels,
               Recording& recording) {
    Placer{input, time, channels, recording}.run();
}

void applyCounts(Input& input, const std::string& name, const SampleSource& counts,
                 std::span<Channel* const> channels, Recording& recording) {
    // A count that still steps back has started again.
    const Stamps stamps{.input = input, .seconds = unwrapped(input, counts), .resetSteps = 0.5};
    const Placement placement(input, stamps, {1, EvenClock{.window = 1, .leastRise = 0.5}}, 1, recording);
    const double skipped = placement.findings().holeSeconds + placement.gaps().missingSamples();
    if (skipped == 0)
        return;
    for (Channel* channel : channels)
        placement.apply(*channel);
    recording.warnings.push_back(
        fmt::format("The count in {} skips {:.0f} number(s). {}", name, skipped, fateOfGaps(placement)));
}

} // namespace sidelobe::io
