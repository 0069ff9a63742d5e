#include "app/cli/commands.h"
#include "app/cli/plan_options.h"
#include "core/analyses/deviation/findings.h"
#include "core/project/batch/learning.h"

#include <algorithm>

namespace sidelobe::cli {
namespace {

void run(Session& session) {
    if (session.operands().empty())
        throw Error(ErrorKind::Usage, "Name the known-good files or folders: baseline good/ -o good.json");
    LearningJob job{.plan = planOf(session),
                    .patterns = session.arguments().texts("match"),
                    .output = session.requiredOutput({"json"})};

    for (const std::string& input : session.operands())
        job.inputs.push_back(pathFromUtf8(input));
    Learnt learnt = learnBaseline(job, backendsOf(session), session.control());
    // The line about one job's threads and speed would not be true of many.
    learnt.report.path.clear();
    session.record(learnt.report);
    Json channels = Json::array();
    for (const BaselineChannel& channel : learnt.baseline.channels)
        channels.push(Json::object(
            {{"name", channel.name}, {"unit", channel.unit}, {"recordings", channel.usual.members}}));
    Json outliers = Json::array();
    for (const Learnt::Odd& odd : learnt.odd)
        outliers.push(Json::object(
            {{"file", odd.file}, {"channel", odd.channel}, {"findings", findingsJson(odd.findings)}}));
    session.finish(Json::object({{"channels", channels}, {"outliers", outliers}}), learnt.summary() + '\n');
}

} // namespace

Command baselineCommand() {
    ParameterList plan = planOptions();
    std::erase_if(plan, [](const Parameter& option) {
        constexpr std::array unused{"limits", "allow", "absolute-paths", "scale", "average", "detrend"};
        return std::ranges::count(unused, option.name) > 0;
    });
    return {.name = "baseline",
            .summary = "Learn the usual spectrum from known-good recordings, for measure deviation",
            .example = "baseline good/ -o good.json",
            .operand = "INPUT",
            .operandHelp = "Recordings, and folders to search",
            .operandKind = Operands::Many,
            .options = outputOptions("Write the baseline as .json") + ParameterList{matchOption()} + plan,
            .run = run};
}

} // namespace sidelobe::cli
