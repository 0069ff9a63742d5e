#include "core/analyses/each_channel.h"
#include "core/analyses/scope/edge_shape.h"
#include "core/analyses/scope/skew.h"
#include "core/spectra/labels.h"

#include "core/base/round_step.h"
#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// The samples from 10 to 90 % that an edge needs for its shape to be known.
constexpr double leastDuration = 3;

const std::vector<std::string> levelKeys{"low",
                                         "high",
                                         "amplitude",
                                         "duty_percent",
                                         "rise_s",
                                         "fall_s",
                                         "overshoot_percent",
                                         "undershoot_percent",
                                         "max_overshoot_percent",
                                         "max_undershoot_percent"};

void draw(Measuring& measuring, const Switching& signal, const EdgeTiming& timing,
          const std::array<EdgeShape, 2>& shapes) {
    const Channel& channel = measuring.channel();
    PlotPane mean{.x = {"From the middle of the edge", timeUnit(channel)},
                  .y = {"Amplitude", channel.unit},
                  .title = "Mean edges"};
    Interval times;
    for (const size_t direction : {1, 0}) {
        const EdgeShape& shape = shapes[direction];
        PlotTrace trace{.name = direction == 1 ? "Rising" : "Falling", .colour = int(1 - direction)};
        for (size_t at = 0; at < shape.times.size(); ++at) {
            trace.x.push_back(shape.times[at] / measuring.rateHz());
            trace.y.push_back(signal.valueOf(
                pointAt(signal.levels(), direction == 1 ? shape.shares[at] : 1 - shape.shares[at])));
        }
        if (!trace.x.empty()) {
            times = {std::min(times.low, trace.x.front()), std::max(times.high, trace.x.back())};
            mean.traces.push_back(std::move(trace));
        }
    }
    for (const double share : {0.1, 0.9})
        mean.traces.push_back({share < 0.5 ? "10 %" : "90 %",
                               {times.low, times.high},
                               std::vector(2, signal.valueOf(pointAt(signal.levels(), share))),
                               2,
                               true});
    measuring.result.plot = std::move(mean);

    PlotTrace periods{.name = "Period", .crosses = true};
    for (const PlacedEdge& edge : timing.some[1 - timing.timedDirection()].items()) {
        if (std::isfinite(edge.between.size())) {
            periods.x.push_back(edge.between.center() / measuring.rateHz());
            periods.y.push_back(edge.between.size() / measuring.rateHz());
        }
    }
    if (periods.x.size() > 1)
        measuring.result.panesBelow = {{.x = {"Time", timeUnit(channel)},
                                        .y = {"Period", timeUnit(channel)},
                                        .traces = {std::move(periods)},
                                        .title = "Periods"}};
}

void raiseDoubts(Measuring& measuring, const Switching& signal, const EdgeTiming& timing,
                 const std::array<EdgeShape, 2>& shapes) {
    const Periods& periods = timing.periods.at(timing.timedDirection());
    checkExtremesOf(measuring, signal.overview(), levelKeys);
    for (const size_t direction : {1, 0})
        if (shapes[direction].duration < leastDuration)
            measuring.doubt(
                DoubtKind::Band,
                fmt::format("The {} edges take fewer than {} samples, so the sample rate hides their "
                            "shape and blurs their times.",
                            direction == 1 ? "rising" : "falling", leastDuration),
                {direction == 1 ? "rise_s" : "fall_s",
                 direction == 1 ? "overshoot_percent" : "undershoot_percent",
                 direction == 1 ? "max_overshoot_percent" : "max_undershoot_percent", "period_jitter_s",
                 "cycle_jitter_s", "skew_s", "skew_jitter_s", "inverted_skew_s"});
    if (signal.noiseShare() > 0.15 || periods.lengths().mean() < 4)
        measuring.doubt(DoubtKind::Band,
                        "The noise or the sample rate leaves the two levels unclear, so edges may be "
                        "false or missed. Filter the channel, or sample it faster.");
    else if (signal.roughShare() > 0.07)
        measuring.doubt(DoubtKind::Band,
                        "The noise reaches the levels of 10 and 90 %, and hides the shape of the edges.",
                        {"rise_s", "fall_s", "overshoot_percent", "undershoot_percent"});
    if (shapes[0].someFallShort || shapes[1].someFallShort)
        measuring.doubt(DoubtKind::Band,
                        "Some edges do not reach from 10 to 90 % of the amplitude. Rise and fall are those "
                        "of the others.",
                        {"rise_s", "fall_s"});
    if (std::fmax(shapes[0].levelSpread, shapes[1].levelSpread) > 0.04 + 1.5 * signal.noiseShare())
        measuring.doubt(DoubtKind::Band,
                        "The edges come to levels that differ. Select a part in which they hold.", levelKeys);
    if (!periods.areAlike())
        measuring.doubt(
            DoubtKind::Band,
            "The periods differ widely, as those of data or of a clock with pauses or glitches do. "
            "The frequency is that of the usual ones.",
            {"frequency", "period_s", "duty_percent"});
    if (timing.runts > 0) {
        std::vector<std::string> keys;
        for (const Reading& reading : measuring.result.readings)
            if (reading.quantity.key != "runts")
                keys.push_back(reading.quantity.key);
        measuring.doubt(
            DoubtKind::Band,
            "The signal has runts, which go about half way and turn back. So edges may be missed, or "
            "the two levels may not hold for the whole selection.",
            keys);
    }
}

Result edgesOf(const Call& call, size_t index, std::optional<size_t> other) {
    Measuring measuring = measuringOfEdges(call, index, call.selection().rangeOf(call.scope.channels[index]));
    const double share = other ? 0.5 : 1;
    const Switching signal(measuring, call.control.part(0, 0.3 * share));
    const EdgeTiming timing = timeEdges(signal, call.control.part(0.3 * share, share));
    if (timing.counts[0] + timing.counts[1] == 0)
        throw measuring.noAnswer("has no whole edge in the selection.");
    const std::array shapes{shapeOf(signal, timing.some[0].items(), call.control),
                            shapeOf(signal, timing.some[1].items(), call.control)};

    const Channel& channel = measuring.channel();
    const double rateHz = measuring.rateHz();
    const auto addTime = [&](const char* key, const char* label, double samples) {
        measuring.add({key, label, timeUnit(channel)}, samples / rateHz);
    };
    const Periods& periods = timing.periods.at(timing.timedDirection());
    const double frequencyHz = rateHz / periods.usual();
    const double stepHz = std::isnan(frequencyHz) ? 0 : powerOfTenBelow(frequencyHz) / 1e6;
    const Interval levels{signal.valueOf(signal.levels().low), signal.valueOf(signal.levels().high)};
    measuring.add({"frequency", "Frequency", frequencyUnit(channel), stepHz}, frequencyHz);
    measuring.add({"duty_percent", "Duty", "%", 0.01},
                  100 * timing.meanStay(1) / (timing.meanStay(0) + timing.meanStay(1)));
    addTime("rise_s", "Rise", shapes[1].duration);
    addTime("fall_s", "Fall", shapes[0].duration);
    measuring.add({"overshoot_percent", "Overshoot", "%", 0.1}, 100 * shapes[1].overshoot);
    measuring.add({"undershoot_percent", "Undershoot", "%", 0.1}, 100 * shapes[0].overshoot);
    addTime("period_jitter_s", "Period jitter", periods.lengths().deviation());
    addTime("cycle_jitter_s", "Cycle-to-cycle jitter", periods.cycleToCycle());
    if (other)
        addSkews(call, measuring, *other, timing);
    measuring.add({"low", "Low", channel.unit}, levels.low);
    measuring.add({"high", "High", channel.unit}, levels.high);
    measuring.add({"amplitude", "Amplitude", channel.unit}, levels.size());
    addTime("period_s", "Period", periods.usual());
    addTime("min_period_s", "Shortest period", periods.lengths().least());
    addTime("max_period_s", "Longest period", periods.lengths().greatest());
    addTime("high_s", "Time high", timing.meanStay(1));
    addTime("low_s", "Time low", timing.meanStay(0));
    // The mean edge hides a single bad one, and the extremes take in every edge.
    const Interval extremes = signal.overview().values[0];
    measuring.add({"max_overshoot_percent", "Greatest overshoot", "%", 0.1},
                  100 * std::fmax((extremes.high - levels.high) / levels.size(), shapes[1].overshoot));
    measuring.add({"max_undershoot_percent", "Greatest undershoot", "%", 0.1},
                  100 * std::fmax((levels.low - extremes.low) / levels.size(), shapes[0].overshoot));
    measuring.add({"rising_edges", "Rising edges", "", 1}, double(timing.counts[1]));
    measuring.add({"falling_edges", "Falling edges", "", 1}, double(timing.counts[0]));
    measuring.add({"runts", "Runts", "", 1}, double(timing.runts));
    draw(measuring, signal, timing, shapes);
    raiseDoubts(measuring, signal, timing, shapes);
    return std::move(measuring).finish();
}

Findings run(const Call& call) {
    JobReport choosing;
    std::optional<size_t> other;
    if (call.given.has("against")) {
        const ChannelList list = call.channels("against", "", choosing);
        if (list.indices.size() > 1)
            throw call.given.refusal("against", "one channel");
        other = list.indices.front();
    }
    const std::vector<size_t> channels =
        call.given.has("channel") ? call.channels("channel", "", choosing).indices : call.scope.chosen;
    return forEachChannel(call, channels, choosing,
                          [&](const Call& own, size_t index) { return edgesOf(own, index, other); });
}

} // namespace

Analysis edgesAnalysis() {
    return {.name = "edges",
            .title = "Edges",
            .summary =
                "The levels, frequency, duty, rise, fall, overshoot, jitter and skew of a clock or a step",
            .example = "scope.bin --channel 1 --against 0 --max rise_s=15n",
            .inputs = {channelInput(),
                       {.name = "against",
                        .valueName = "CHANNEL",
                        .help = "The channel whose edges the skew counts from",
                        .label = "Skew against"}},
            .settings = {},
            .runJointly = run};
}

} // namespace sidelobe
