#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "core/io/time/clock.h"
#include "core/present/description_json.h"
#include "core/spectra/labels.h"
#include "core/spectra/statistics.h"

#include <fmt/core.h>

namespace sidelobe::cli {
namespace {

Row channelRow(size_t index, const Channel& channel) {
    const auto known = [](std::optional<double> value, const char* unit, int digits) {
        return value ? quantityText(*value, unit, digits) : "-";
    };
    return {std::to_string(index),
            channel.name,
            channel.unit.empty() ? "-" : channel.unit,
            channel.source.complex ? "IQ" : "real",
            std::to_string(channel.sampleCount()),
            known(channel.rateHz, "Hz", 9),
            known(lengthInSeconds(channel), "s", 6),
            known(channel.centerHz, "Hz", 12),
            channel.start ? io::startText(*channel.start) : "-"};
}

Json statisticsJson(const Channel& channel, const Statistics& statistics) {
    return Json::object({{"min", statistics.min},
                         {"max", statistics.max},
                         {"mean", statistics.mean.real()},
                         {"mean_q", channel.source.complex ? Json(statistics.mean.imag()) : Json()},
                         {"rms", statistics.rms},
                         {"non_finite", statistics.nonFiniteSamples},
                         {"clipped", channel.clipLevel ? Json(statistics.clippedSamples) : Json()}});
}

Row statisticsRow(size_t index, const Channel& channel, const Statistics& statistics) {
    const auto number = [](double value) { return fmt::format("{:.6g}", value); };
    const std::string quadrature =
        channel.source.complex ? fmt::format("{:+.6g}j", statistics.mean.imag()) : "";
    return {std::to_string(index),
            channel.name,
            number(statistics.min),
            number(statistics.max),
            number(statistics.mean.real()) + quadrature,
            number(statistics.rms),
            channel.clipLevel ? std::to_string(statistics.clippedSamples) : "-"};
}

Statistics statisticsOf(Session& session, const Channel& channel, const Control& control) {
    const Statistics statistics = computeStatistics(channel, selectedRange(session, channel), control,
                                                    engineOptionsFrom(session.arguments()).threads);
    if (statistics.nonFiniteSamples > 0)
        session.warn(
            fmt::format("Channel \"{}\" has {} missing, NaN or infinite samples, which were left out.",
                        channel.name, statistics.nonFiniteSamples));
    return statistics;
}

std::string scalarsText(const Recording& recording) {
    constexpr size_t mostShown = 20;
    const size_t shown = std::min(recording.scalars.size(), mostShown);
    std::vector<Row> rows{{"Scalar", "Value"}};
    for (const Scalar& scalar : std::span(recording.scalars).first(shown))
        rows.push_back({scalar.name, scalar.unit.empty() ? scalar.text : scalar.text + " " + scalar.unit});
    std::string text = shown == 0 ? "" : "\n" + tableText(rows, "ll");
    if (shown < recording.scalars.size())
        text += fmt::format("And {} more. --json lists them.\n", recording.scalars.size() - shown);
    return text;
}

void run(Session& session) {
    const bool withStatistics = session.arguments().has("stats");
    const Recording recording = openInput(session);
    const std::vector<size_t> indices = selectedChannels(session, recording, "all");
    std::vector<Json> channels;
    std::vector<Row> rows{{"#", "Name", "Unit", "Kind", "Samples", "Rate", "Duration", "Centre", "Start"}};
    std::vector<Row> statisticsRows{{"#", "Name", "Min", "Max", "Mean", "RMS", "Clipped"}};
    for (const size_t index : indices) {
        const Channel& channel = recording.channels[index];
        const Control control = session.step(channels.size(), indices.size());
        channels.push_back(channelJson(index, channel));
        rows.push_back(channelRow(index, channel));
        if (withStatistics) {
            const Statistics statistics = statisticsOf(session, channel, control);
            channels.back().update(statisticsJson(channel, statistics));
            statisticsRows.push_back(statisticsRow(index, channel, statistics));
        }
    }

    std::string text = fmt::format("{}: {}\n", toUtf8(recording.path), recording.format);
    for (const std::string& note : recording.notes)
        text += note + "\n";
    if (!recording.annotations.empty())
        text += fmt::format("Annotations: {}. --json lists them.\n", recording.annotations.size());
    text += "\n" + tableText(rows, "rlllrrrrr");
    if (withStatistics) {
        text += "\n" + tableText(statisticsRows, "rlrrrrr");
        session.recordOwnWork();
    }
    text += scalarsText(recording);
    session.finish(recordingJson(recording, channels), text);
}

} // namespace

Command infoCommand() {
    const ParameterList own{{"stats", "", "Read every selected sample, for min, max, mean, RMS and clipping"},
                            {"threads", "N", "CPU threads for that (default: one for each core)"}};
    return {.name = "info",
            .summary = "What a recording holds",
            .example = "info capture.sigmf-meta --stats",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = own + jsonOption() + recordingOptions("all"),
            .run = run};
}

} // namespace sidelobe::cli
