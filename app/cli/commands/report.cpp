#include "app/cli/commands.h"
#include "app/cli/plan_options.h"
#include "core/project/report/choices.h"
#include "core/project/report/recording_report.h"

#include <fmt/format.h>

namespace sidelobe::cli {
namespace {

/// Without choices in the workspace, a report covers every channel.
void applyChoices(const Given& arguments, Workspace& workspace) {
    ReportChoices choices = workspace.report.value_or(ReportChoices{.allChannels = true});
    choices.allChannels |= arguments.has("channel");
    choices.title = arguments.text("title").value_or(choices.title);
    choices.author = arguments.text("author").value_or(choices.author);
    if (const std::optional<std::string> logo = arguments.text("logo"))
        choices.logo = loadLogo(pathFromUtf8(*logo));
    choices.notes |= arguments.has("notes");
    workspace.notes = arguments.text("notes").value_or(workspace.notes);
    workspace.report = choices;
}

void run(Session& session) {
    Plan plan = planOf(session);
    applyChoices(session.arguments(), plan.workspace);
    const Path file = pathFromUtf8(session.operand());
    const auto recording =
        std::make_shared<const Recording>(openRecording(file, plan.options, session.control()));
    session.protect(recording->files);
    const Path output = session.requiredOutput({"html", "pdf"});
    const ReportMatter matter =
        saveRecordingReport(output, plan, recording, backendsOf(session), session.control());
    session.record(matter.report());
    session.finish(
        Json::object(
            {{"file", toUtf8(file)}, {"status", nameOf(matter.status())}, {"problems", matter.problems()}}),
        "");
    endWith(matter.status(), fmt::format("{}", fmt::join(matter.problems(), " ")));
}

} // namespace

Command reportCommand() {
    return {.name = "report",
            .summary = "A report to sign: verdicts, plots, measurements and how to repeat them",
            .example = "report unit17.wav --limits amplifier.json -o unit17.pdf",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = outputOptions("Write .html or .pdf") +
                       ParameterList{{"title", "TEXT", "In place of the workspace's, like the next three"},
                                     {"author", "TEXT", "Who made it"},
                                     {"logo", "FILE", "A PNG picture for the first page"},
                                     {"notes", "TEXT", "Your own words on the first page"}} +
                       planOptions(),
            .run = run};
}

} // namespace sidelobe::cli
