#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/session.h"
#include "core/analyses/analysis.h"

namespace sidelobe::cli {

namespace {

Json parametersJson(const ParameterList& parameters) {
    Json list = Json::array();
    for (const Parameter& parameter : parameters)
        list.push(Json::object({{"name", parameter.name},
                                {"label", parameter.label},
                                {"help", parameter.help},
                                {"value", Json::textOrNull(parameter.valueName)},
                                {"choices", parameter.choices},
                                {"default", Json::textOrNull(parameter.initial)},
                                {"required", parameter.required}}));
    return list;
}

void run(Session& session) {
    Json list = Json::array();
    std::vector<Row> rows;
    for (const Analysis& analysis : analysisTable()) {
        list.push(Json::object({{"name", analysis.name},
                                {"title", analysis.title},
                                {"summary", analysis.summary},
                                {"inputs", parametersJson(analysis.inputs)},
                                {"parameters", parametersJson(analysis.parameters)}}));
        rows.push_back({analysis.name, analysis.summary});
    }
    session.finish(Json::object({{"analyses", list}}), tableText(rows, "ll"));
}

} // namespace

Command analysesCommand() {
    return {.name = "analyses",
            .summary = "List every analysis; with --json, also its inputs and parameters",
            .example = "analyses --json",
            .options = jsonOption(),
            .run = run};
}

} // namespace sidelobe::cli
