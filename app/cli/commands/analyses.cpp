#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/session.h"
#include "core/analyses/analysis.h"
#include "core/present/description_json.h"

namespace sidelobe::cli {

namespace {

void run(Session& session) {
    std::vector<Row> rows;
    for (const Analysis& analysis : analysisTable())
        rows.push_back({analysis.name, analysis.summary});
    session.finish(analysesJson(), tableText(rows, "ll"));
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
