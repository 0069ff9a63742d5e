#include "app/cli/commands.h"
#include "app/cli/plan_options.h"
#include "core/project/batch/recording_report.h"

#include <fmt/format.h>

namespace sidelobe::cli {
namespace {

void run(Session& session) {
    const Plan plan = planOf(session);
    const Path file = pathFromUtf8(session.operand());
    const auto recording =
        std::make_shared<const Recording>(openRecording(file, plan.options, session.control()));
    session.protect(recording->files);
    const Path output = session.requiredOutput({"html", "pdf"});
    const RecordingOutcome outcome =
        saveRecordingReport(output, plan, recording, backendsOf(session), session.control());
    session.record(outcome.report);
    session.finish(
        Json::object(
            {{"file", toUtf8(file)}, {"status", nameOf(outcome.status)}, {"problems", outcome.problems}}),
        "");
    endWith(outcome.status, fmt::format("{}", fmt::join(outcome.problems, " ")));
}

} // namespace

Command reportCommand() {
    return {.name = "report",
            .summary = "One page on a recording: plots, measurements, verdicts and how to repeat them",
            .example = "report unit17.wav --limits amplifier.json -o unit17.pdf",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = outputOptions("Write .html or .pdf") + planOptions(),
            .run = run};
}

} // namespace sidelobe::cli
