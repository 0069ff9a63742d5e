#include "app/cli/plan_options.h"

#include "app/cli/input.h"
#include "core/analyses/analysis.h"
#include "core/base/text.h"
#include "core/project/limits_file.h"
#include "core/project/workspace_file.h"

#include <algorithm>

namespace sidelobe::cli {

Options allowOption() {
    const Parameter allow = allowParameter();
    return {{allow.name, allow.valueName, allow.help}};
}

void applyAllowOption(const Arguments& arguments, std::vector<MeasurementRequest>& requests) {
    const std::string doubts = arguments.text("allow").value_or("");
    parseDoubts(doubts);
    for (MeasurementRequest& request : requests)
        allowAlso(request, doubts);
}

Options planOptions() {
    const Options own{
        {"workspace", "FILE", "Take its settings, calibration, derived channels, measurements and limits"},
        {"limits", "FILE", "Measurements and limits, beside those of the workspace"},
        {"absolute-paths", "", "Name files by their whole paths in results and reports"}};
    Options analysis = analysisOptions("average");
    std::erase_if(analysis, [](const Option& option) { return option.name == "db"; });
    return own + allowOption() + recordingOptions("all") + analysis + computeOptions();
}

Plan planOf(Session& session) {
    const Arguments& arguments = session.arguments();
    Workspace workspace;
    workspace.settings.analysis = {};
    if (const std::optional<std::string> path = arguments.text("workspace"))
        workspace = loadWorkspace(pathFromUtf8(*path));
    if (const std::optional<std::string> path = arguments.text("limits"))
        for (const MeasurementRequest& request : loadLimits(pathFromUtf8(*path)))
            if (std::ranges::count(workspace.settings.measurements, request) == 0)
                workspace.settings.measurements.push_back(request);
    applyAllowOption(arguments, workspace.settings.measurements);
    workspace.settings.analysis = settingsFrom(arguments, workspace.settings.analysis);

    Plan plan = planFrom(std::move(workspace), session.control());
    for (const auto& [name, value] : openOptionsFrom(arguments))
        plan.options[name] = value;
    if (const std::string channels = arguments.text("channel").value_or("all"); lowerCase(channels) != "all")
        plan.channels = splitAtCommas(channels);
    for (const char* name : {"start", "end"})
        if (arguments.number(name).value_or(0) < 0)
            throw arguments.refusal(name, "a time from 0 on, counted from the first sample");
    plan.startSeconds = arguments.number("start");
    plan.endSeconds = arguments.number("end");
    plan.backend = backendChoiceFrom(arguments);
    plan.verify = arguments.has("verify");
    plan.absolutePaths = arguments.has("absolute-paths");
    return plan;
}

Backends backendsOf(Session& session) {
    return {session.engine().backend(backendChoiceFrom(session.arguments())),
            session.engine().backend(BackendChoice::Cpu)};
}

void endWith(Status status, const std::string& message) {
    if (status != Status::Ok)
        throw Error(status == Status::Error ? ErrorKind::InputOutput : ErrorKind::CheckFailed, message);
}

} // namespace sidelobe::cli
