#include "core/analyses/clipping.h"
#include "core/analyses/each_channel.h"
#include "core/analyses/rotating/order_choice.h"
#include "core/analyses/rotating/order_pictures.h"
#include "core/analyses/rotating/speed_source.h"

#include <fmt/core.h>

namespace sidelobe {
namespace {

std::string summaryOf(const Measuring& measuring, const Sweep& sweep, const Channel& source) {
    const auto count = [&](int direction) {
        return std::ranges::count(sweep.legs, direction, &std::pair<double, int>::second);
    };
    const char* kind = count(1) == 0 ? "run-down" : count(-1) == 0 ? "run-up" : "run-up and run-down";
    return fmt::format("{}, {}, by \"{}\"", spanText(measuring.result.origin),
                       sweep.steady ? "steady speed" : kind, source.name);
}

Result ordersOf(const Call& call, SpeedSource& source, size_t index) {
    const Channel& channel = call.scope.channels[index];
    Measuring measuring(call, index, channel, call.selection().rangeOf(channel));
    measuring.requireRealWithRate();
    measuring.trimMissingEnds();
    const Control& control = call.control;
    const Sweep sweep = sweepOf(measuring, source.shaftFor(measuring, control.part(0, 0.2)));
    OrderSpectrum spectrum = orderSpectrumOf(measuring, sweep, control.part(0.2, 0.55));
    const std::vector<OrderCut> cuts =
        orderCutsOf(measuring, sweep, spectrum, source.isTacho(), control.part(0.55, 0.9));
    checkExtremes(measuring);

    Result& result = measuring.result;
    result.readings.insert(result.readings.begin(),
                           {{{"min_rpm", "Lowest speed", "rpm", 0.1}, sweep.rpm.low},
                            {{"max_rpm", "Highest speed", "rpm", 0.1}, sweep.rpm.high},
                            {{"turns", "Turns", "", 0.1}, sweep.turns}});
    result.summary = summaryOf(measuring, sweep, call.scope.channels[source.index()]);
    const std::vector<OrderMaximum> maxima = maximaOf(measuring, cuts);
    addOrderTables(measuring, cuts, maxima, spectrum.peaks);
    addOrderPictures(measuring, sweep, std::move(spectrum), cuts, maxima, control.part(0.9, 1));
    return std::move(measuring).finish();
}

/// The source of the speed is measured only if it is named alone.
std::vector<size_t> channelsOf(const Call& call, size_t source, JobReport& report) {
    ChannelList list = call.given.has("channel") ? call.channels("channel", "", report)
                                                 : ChannelList{call.scope.chosen, false};
    if (!list.namesOne)
        std::erase(list.indices, source);
    if (!list.indices.empty())
        return std::move(list.indices);
    if (call.given.has("channel") || call.scope.channels.size() < 2)
        throw Error(ErrorKind::Usage, toUtf8(call.scope.file) +
                                          ": orders need a channel to measure, beside that of the speed.");
    return {source == 0 ? 1U : 0U};
}

Findings run(const Call& call) {
    givenOrders(call.given);
    JobReport choosing;
    SpeedSource source(call, choosing);
    const std::vector<size_t> channels = channelsOf(call, source.index(), choosing);
    return forEachChannel(call, channels, choosing,
                          [&](const Call& own, size_t index) { return ordersOf(own, source, index); });
}

} // namespace

Analysis ordersAnalysis() {
    return {
        .name = "orders",
        .title = "Orders",
        .summary = "The orders of a shaft against its speed, from a tacho or a speed channel",
        .example = "run-up.wav --tacho 1 --pulses-per-rev 1 --orders 1,2,4.5 -o run-up.png",
        .inputs = {channelInput(),
                   {.name = "tacho",
                    .valueName = "CHANNEL",
                    .help = "The channel of the shaft's pulses (default: the one named tacho)",
                    .label = "Tacho"},
                   {.name = "rpm-channel",
                    .valueName = "CHANNEL",
                    .help = "In place of that, the channel of its speed (default: the one in rpm)",
                    .label = "Speed channel"}},
        .parameters =
            {{.name = "pulses-per-rev",
              .valueName = "N",
              .help = "The tacho's pulses in a turn (default 1)",
              .label = "Pulses a turn"},
             {.name = "orders",
              .valueName = "LIST",
              .help = "The orders to follow (default: the five strongest)",
              .label = "Orders"},
             {.name = "max-order",
              .valueName = "ORDER",
              .help = "Where the order spectrum and the maps end (default: chosen)",
              .label = "Highest order"},
             {.name = "rpm-step",
              .valueName = "RPM",
              .help = "From one speed of a cut to the next (default: 0.4 to 1 % of the speed)",
              .label = "Step (rpm)"},
             {.name = "turns",
              .valueName = "N",
              .help = "The turns under a cut's window (default: by the sweep and the neighbouring orders)",
              .label = "Window (turns)"},
             {.name = "edge",
              .valueName = "NAME",
              .help = "The edge that times a pulse (default: rising, unless the other is much steeper)",
              .choices = {"rising", "falling"},
              .label = "Edge"}},
        .settings = {"size", "rbw", "window", "precision", "gpu-path", "cpu-path"},
        .runJointly = run};
}

} // namespace sidelobe
