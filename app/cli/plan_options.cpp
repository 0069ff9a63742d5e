#include "app/cli/plan_options.h"

#include "app/cli/input.h"
#include "core/analyses/analysis.h"
#include "core/base/text.h"
#include "core/project/file_parameters.h"
#include "core/project/limits_file.h"
#include "core/project/workspace_file.h"

#include <algorithm>

namespace sidelobe::cli {

void applyAllowOption(const Given& arguments, std::vector<Request>& requests) {
    const std::string doubts = arguments.text("allow").value_or("");
    parseDoubts(doubts);
    for (Request& request : requests)
        allowAlso(request, doubts);
}

ParameterList planOptions() {
    const ParameterList own{
        {"workspace", "FILE", "Take its settings, calibration, derived channels, measurements and limits"},
        {"limits", "FILE", "Measurements and limits, beside those of the workspace"},
        {"absolute-paths", "", "Name files by their whole paths in results and reports"}};
    return own + ParameterList{allowParameter()} + recordingOptions("all") + spectrumOptions() +
           computeOptions();
}

Parameter matchOption() {
    return {.name = "match",
            .valueName = "PATTERN",
            .help = "In folders, take only such files, as in \"*.wav\"; may be repeated",
            .repeats = true};
}

Plan planOf(Session& session) {
    const Given& arguments = session.arguments();
    Workspace workspace;
    workspace.settings.analysis = {};
    if (const std::optional<std::string> path = arguments.text("workspace"))
        workspace = loadWorkspace(pathFromUtf8(*path), WorkspaceUse::OtherRecordings);
    if (const std::optional<std::string> path = arguments.text("limits"))
        for (const Request& request : loadLimits(pathFromUtf8(*path)))
            if (std::ranges::count(workspace.settings.measurements, request) == 0)
                workspace.settings.measurements.push_back(request);
    applyAllowOption(arguments, workspace.settings.measurements);
    session.protect(filesNamedBy(workspace.settings.measurements));
    workspace.settings.analysis = settingsFrom(arguments, workspace.settings.analysis);

    Plan plan = planFrom(std::move(workspace), session.control());
    for (const auto& [name, value] : arguments.valuesOf(openOptionsTable()))
        plan.options[name] = value;
    plan.channels = arguments.text("channel").value_or("all");
    plan.selection = selectionFrom(arguments);
    plan.backend = backendChoiceFrom(arguments);
    plan.verify = arguments.has("verify");
    plan.absolutePaths = arguments.has("absolute-paths");
    return plan;
}

Backends backendsOf(Session& session) {
    return {session.engine().backend(backendChoiceFrom(session.arguments())),
            session.engine().backend(BackendChoice::Cpu), session.threads()};
}

void endWith(Status status, const std::string& message) {
    if (status != Status::Ok)
        throw Error(status == Status::Error ? ErrorKind::InputOutput : ErrorKind::CheckFailed, message);
}

} // namespace sidelobe::cli
