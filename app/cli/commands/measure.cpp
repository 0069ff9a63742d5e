// A command for each entry in the table of analyses.

#include "app/cli/commands.h"
#include "app/cli/input.h"
#include "app/cli/options.h"
#include "app/cli/plan_options.h"
#include "core/analyses/run.h"
#include "core/io/export/annotation_export.h"
#include "core/io/export/output_path.h"
#include "core/present/plot_file.h"
#include "core/present/result_annotations.h"
#include "core/present/result_figure.h"
#include "core/present/result_json.h"
#include "core/present/result_table.h"
#include "core/present/result_text.h"
#include "core/present/result_uff.h"
#include "core/project/file_parameters.h"
#include "core/project/limits_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe::cli {

namespace {

/// It throws if there is no result at all.
Findings runAll(Session& session, const Scope& scope, std::span<const Request> requests) {
    Findings findings = run(session.backend(), scope, requests, session.control());
    if (findings.results.empty() && !findings.failures.empty())
        throw Error(ErrorKind::InputOutput, findings.failures.front().message);
    for (const Result& result : findings.results)
        session.record(result.report);
    return findings;
}

Error errorOf(std::span<const Failure> failures) {
    std::string text = failures.front().message;
    if (failures.size() > 1)
        text += fmt::format(" {} results are lacking in all, and --json lists them.", failures.size());
    return {ErrorKind::InputOutput, text};
}

/// It throws afterwards unless every channel has its result, and every limit passed.
void finish(Session& session, const Scope& scope, const Findings& findings,
            const std::function<Json(bool decibels)>& jsonOf) {
    const auto& [results, failures] = findings;
    const bool asJson = session.arguments().has("json");
    std::string text;
    for (size_t index = 0; !asJson && index < results.size(); ++index)
        text += resultText(results[index]);
    Json json = asJson ? jsonOf(session.arguments().has("db")) : Json::object();
    if (!failures.empty())
        json.update(failuresJson(failures, scope.channels));
    session.finish(json, text);
    if (!failures.empty())
        throw errorOf(failures);

    const std::vector<Verdict> verdicts = verdictsOf(results);
    const auto failed = std::ranges::count(verdicts, Judgement::Fail, &Verdict::judgement);
    const auto open = std::ranges::count(verdicts, Judgement::Inconclusive, &Verdict::judgement);
    if (failed + open > 0)
        throw Error(
            ErrorKind::CheckFailed,
            fmt::format("{}: {} of {} limits failed{}.", session.operand(), failed, verdicts.size(),
                        open == 0 ? ""
                                  : fmt::format(", and {} {} inconclusive", open, open == 1 ? "is" : "are")));
}

void writeAnnotations(Session& session, const Path& path, const Recording& recording,
                      std::span<const Result> results) {
    if (results.size() > 1)
        throw Error(ErrorKind::Usage, "Annotations are of one channel. Name it with --channel.");
    const Result& result = results.front();
    for (const std::string& warning :
         exportAnnotations(path, recording, result.origin.channel, annotationsOf(result)))
        session.warn(warning);
    if (!listsStretches(result))
        session.warn("This result lists no stretch of time, so it adds no annotation.");
}

void write(Session& session, const Path& path, const Recording& recording, std::span<const Result> results) {
    const Given& arguments = session.arguments();
    if (extensionOf(path) == "sigmf-meta") {
        writeAnnotations(session, path, recording, results);
        return;
    }
    if (extensionOf(path) == "uff") {
        writeTransferFunctions(path, results, session.control());
        return;
    }
    if (!isPicture(path)) {
        const std::string key = arguments.text("table").value_or(tableKeys(results.front()).front());
        writeTable(path, exportedTable(results, key, arguments.has("db")), session.control());
        return;
    }
    const Figure figure = figureOf(results);
    if (figure.panes.empty())
        throw Error(ErrorKind::Usage, "This analysis has no picture. Give -o a .csv, .xlsx or .npy file.");
    savePicture(path, figure, session.control());
}

void runAnalysis(Session& session, const Analysis& analysis) {
    const Given& arguments = session.arguments();
    const Request request{analysis.name, arguments.valuesOf(analysis.inputs + analysis.parameters),
                          limitsFrom(arguments)};
    checkRequest(request);
    session.protect(filesNamedBy({request}));
    const Recording recording = openInput(session);
    const std::optional<Path> output =
        session.output({"npy", "csv", "xlsx", "uff", "sigmf-meta", "png", "pdf"});
    const Scope scope{.file = recording.path, .channels = recording.channels, .threads = session.threads()};
    const Findings findings = runAll(session, scope, {&request, 1});
    // The columns of a file that lacked a channel would be taken for those of others.
    if (output && !findings.failures.empty())
        throw errorOf(findings.failures);
    if (output)
        write(session, *output, recording, findings.results);
    finish(session, scope, findings, [&](bool decibels) { return channelsJson(findings.results, decibels); });
}

void runLimits(Session& session) {
    const std::optional<std::string> path = session.arguments().text("limits");
    if (!path)
        throw Error(ErrorKind::Usage, "Name the limits file, or a workspace, with --limits.");
    std::vector<Request> requests = loadLimits(pathFromUtf8(*path));
    applyAllowOption(session.arguments(), requests);
    const Recording recording = openInput(session);
    const Scope scope{.file = recording.path,
                      .channels = recording.channels,
                      .chosen = selectedChannels(session, recording, "all"),
                      .selection = selectionFrom(session.arguments()),
                      .threads = session.threads()};
    const Findings findings = runAll(session, scope, requests);
    finish(session, scope, findings,
           [&](bool decibels) { return listJson(findings.results, "measurements", decibels); });
}

Command commandOf(const Analysis& analysis) {
    const bool hasResponses = std::ranges::count(analysis.inputs, "output", &Parameter::name) > 0;
    ParameterList output = outputOptions(
        hasResponses ? "Write the numbers as .npy, .csv, .xlsx or .uff, or draw them in a .png or .pdf"
                     : "Write the numbers as .npy, .csv or .xlsx, or a list of times as annotations in a "
                       ".sigmf-meta, or draw them in a .png or .pdf");
    if (hasResponses)
        output.front().spelling = "-o";
    output.push_back(
        {"table", "NAME",
         "What -o writes as numbers, in place of the main result: a list of the JSON, readings or spectrum"});
    return {.name = analysis.name,
            .summary = analysis.summary,
            .example = (analysis.plain ? "" : "measure ") + analysis.name + " " + analysis.example,
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = output + decibelOption() + analysis.inputs + analysis.parameters + limitParameters() +
                       computeOptions() + fileOptions(),
            .run = [&analysis](Session& session) { runAnalysis(session, analysis); }};
}

Command limitsCommand() {
    return {.name = "limits",
            .summary = "Every analysis of a limits file or a workspace, with its verdicts",
            .example = "measure limits unit17.wav --limits amplifier.json",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options =
                ParameterList{{"limits", "FILE", "The limits file, or a workspace"}, allowParameter()} +
                jsonOption() + decibelOption() + computeOptions() + recordingOptions("all"),
            .run = runLimits};
}

} // namespace

std::vector<Command> plainCommands() {
    std::vector<Command> commands;
    for (const Analysis& analysis : analysisTable())
        if (analysis.plain)
            commands.push_back(commandOf(analysis));
    return commands;
}

Command measureCommand() {
    Command family{.name = "measure",
                   .summary = "Read numbers off a recording, and hold them to limits",
                   .example = "measure distortion amplifier.wav --max thd_db=-80"};
    for (const Analysis& analysis : analysisTable())
        family.members.push_back(commandOf(analysis));
    family.members.push_back(limitsCommand());
    return family;
}

} // namespace sidelobe::cli
