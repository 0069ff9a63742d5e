#include "app/cli/commands.h"
#include "app/cli/plan_options.h"
#include "app/cli/spectra.h"
#include "core/analyses/analysis.h"
#include "core/base/text.h"
#include "core/present/plot_file.h"
#include "core/present/presentation.h"
#include "core/project/limits_file.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe::cli {
namespace {

std::vector<Limit> limitsFrom(const Arguments& arguments) {
    std::vector<Limit> limits;
    for (const auto& [option, bound] : {std::pair{"min", &Limit::min}, std::pair{"max", &Limit::max}}) {
        for (const std::string& text : arguments.texts(option)) {
            const size_t equals = text.find('=');
            const std::optional<double> value =
                equals == std::string::npos ? std::nullopt : parseNumber(text.substr(equals + 1));
            if (!value)
                throw arguments.refusal(option, "a key and a number, such as thd_db=-80");
            const std::string key(trimmed(text.substr(0, equals)));
            const auto known = std::ranges::find(limits, key, &Limit::key);
            const bool joins = known != limits.end() && !(*known.*bound);
            (joins ? *known : limits.emplace_back(Limit{key})).*bound = value;
        }
    }
    return limits;
}

MeasurementRequest requestFrom(const Arguments& arguments, const Measurement& measurement) {
    MeasurementRequest request{measurement.name, {}, limitsFrom(arguments)};
    std::vector<std::string> names = measurement.settings;
    for (const Parameter& parameter : measurement.parameters)
        names.push_back(parameter.name);
    for (const std::string& name : names)
        if (const std::optional<std::string> text = arguments.text(name))
            request.parameters[name] = *text;
    checkRequest(request);
    return request;
}

std::string resultText(const MeasurementResult& result) {
    std::string text = fmt::format("{} of {}, {}\n{}\n\n", result.title, toUtf8(result.origin.file),
                                   channelText(result.origin.channel), summaryText(result));
    std::vector<Row> readings;
    readings.reserve(result.readings.size());
    for (const auto& [quantity, value] : result.readings)
        readings.push_back({quantity.label, valueText(quantity, value), decibelText(quantity, value)});
    text += readings.empty() ? "" : tableText(readings, "lll") + "\n";
    for (const ResultTable& table : result.tables) {
        std::vector<Row> rows{headerTexts(table)};
        for (size_t row = 0; row < table.rows.size(); ++row)
            rows.push_back(rowTexts(table, row));
        text += table.rows.empty() ? "" : tableText(rows, std::string(rows[0].size(), 'r')) + "\n";
    }
    for (const std::string& note : result.notes)
        text += note + "\n";
    for (const Verdict& verdict : result.verdicts)
        text += verdictText(verdict) + "\n";
    return text + (result.notes.empty() && result.verdicts.empty() ? "" : "\n");
}

/// Each request on each selected channel, or else on `channels`.
std::vector<MeasurementResult> measureAll(Session& session, const Recording& recording,
                                          std::span<const MeasurementRequest> requests,
                                          const std::string& channels) {
    const std::vector<Origin> origins = selectedOrigins(session, recording, channels);
    std::vector<MeasurementResult> results;
    for (const Origin& origin : origins) {
        for (const MeasurementRequest& request : requests) {
            const Control control = session.step(results.size(), origins.size() * requests.size());
            results.push_back(measure(session.backend(), origin, request, control));
            session.record(results.back().report);
        }
    }
    return results;
}

/// `json` gains the results as a list under `key`. It throws afterwards unless every limit passed.
void finish(Session& session, std::span<const MeasurementResult> results, Json json, const std::string& key) {
    Json list = Json::array();
    std::string text;
    std::vector<Verdict> verdicts;
    for (const MeasurementResult& result : results) {
        if (session.arguments().has("json"))
            list.push(resultJson(result, session.arguments().has("db")));
        else
            text += resultText(result);
        verdicts.insert(verdicts.end(), result.verdicts.begin(), result.verdicts.end());
    }
    json.update(verdictsJson(verdicts));
    json.set(key, list);
    session.finish(json, text);
    const auto failed = std::ranges::count(verdicts, Judgement::Fail, &Verdict::judgement);
    const auto open = std::ranges::count(verdicts, Judgement::Inconclusive, &Verdict::judgement);
    if (failed + open > 0)
        throw Error(
            ErrorKind::CheckFailed,
            fmt::format("{}: {} of {} limits failed{}.", session.arguments().operand, failed, verdicts.size(),
                        open == 0 ? ""
                                  : fmt::format(", and {} {} inconclusive", open, open == 1 ? "is" : "are")));
}

void runMeasurement(Session& session, const Measurement& measurement) {
    const Arguments& arguments = session.arguments();
    const MeasurementRequest request = requestFrom(arguments, measurement);
    const Recording recording = openInput(session);
    const std::optional<Path> output = session.output(tableAndPictureExtensions());
    if (output && selectedChannels(session, recording).size() > 1)
        throw arguments.refusal("channel", "one channel when the result goes to a file");

    const std::vector<MeasurementResult> results = measureAll(session, recording, {&request, 1}, "0");
    const MeasurementResult& first = results.front();
    if (output && isPicture(*output)) {
        const Figure figure = figureOf(first);
        if (figure.panes.front().traces.empty())
            throw arguments.refusal("output", "a .csv or .npy file, since this measurement has no picture");
        savePicture(*output, figure, session.control());
    } else if (output) {
        const std::string table = arguments.text("table").value_or(tableKeys(first).front());
        writeTable(*output, exportedTable(first, table, arguments.has("db")), session.control());
    }
    finish(session, results, resultJson(first, arguments.has("db")), "channels");
}

void runLimits(Session& session) {
    const std::optional<std::string> path = session.arguments().text("limits");
    if (!path)
        throw Error(ErrorKind::Usage, "Name the limits file, or a workspace, with --limits.");
    std::vector<MeasurementRequest> requests = loadLimits(pathFromUtf8(*path));
    applyAllowOption(session.arguments(), requests);
    finish(session, measureAll(session, openInput(session), requests, "all"), Json::object(), "measurements");
}

Command commandOf(const Measurement& measurement) {
    Options own;
    for (const Parameter& parameter : measurement.parameters) {
        std::string help = parameter.help;
        help += parameter.choices.empty() ? "" : fmt::format(": {}", fmt::join(parameter.choices, "|"));
        help += parameter.initial.empty() ? "" : " (default " + parameter.initial + ")";
        own.push_back(
            {parameter.name, parameter.valueName, help + (parameter.required ? " (required)" : "")});
    }
    const Options shared{
        {"table", "NAME",
         "What -o writes as numbers: a list of the JSON (default: the first), readings or spectrum"},
        {"min", "KEY=NUMBER", "Exit with 3 unless that number of the JSON is at least this", "Limits", true},
        {"max", "KEY=NUMBER", "Exit with 3 unless it is at most this", "Limits", true}};
    return {.name = measurement.name,
            .summary = measurement.summary,
            .example = "measure " + measurement.name + " " + measurement.example,
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = own +
                       outputOptions("Write the numbers as .npy or .csv, or draw them in a .png or .pdf") +
                       shared + decibelOption() +
                       settingOptions(measurement.settings, "Frames (chosen by the measurement unless given)",
                                      false) +
                       computeOptions() + recordingOptions(),
            .run = [&measurement](Session& session) { runMeasurement(session, measurement); }};
}

Command limitsCommand() {
    return {.name = "limits",
            .summary = "Every measurement of a limits file or a workspace, with its verdicts",
            .example = "measure limits unit17.wav --limits amplifier.json",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = Options{{"limits", "FILE", "The limits file, or a workspace"}} + allowOption() +
                       jsonOption() + decibelOption() + computeOptions() + recordingOptions("all"),
            .run = runLimits};
}

} // namespace

Command measureCommand() {
    Command family{.name = "measure", .summary = "Read numbers off a recording, and hold them to limits"};
    for (const Measurement& measurement : measurementTable())
        family.members.push_back(commandOf(measurement));
    family.members.push_back(limitsCommand());
    family.example = family.members.front().example;
    return family;
}

} // namespace sidelobe::cli
