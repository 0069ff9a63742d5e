#include "core/project/batch/batch.h"

#include "app/cli/commands.h"
#include "app/cli/plan_options.h"
#include "core/analyses/deviation/findings.h"
#include "core/io/export/output_path.h"
#include "core/project/batch/outliers.h"
#include "core/project/file_parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace sidelobe::cli {
namespace {

std::optional<Shard> shardOf(const Given& arguments) {
    const std::optional<std::string> text = arguments.text("shard");
    if (!text)
        return std::nullopt;
    Shard shard{-1, 0};
    const char* const end = text->data() + text->size();
    const char* const slash = std::from_chars(text->data(), end, shard.index).ptr;
    const bool whole =
        slash != end && *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
    if (!whole || shard.index < 0 || shard.index >= shard.count || shard.count > 100000)
        throw arguments.refusal("shard", "K/N, such as 0/4, with K from 0 to N - 1 and N up to 100000");
    return shard;
}

std::optional<Path> workbookOf(const Given& arguments) {
    const std::optional<std::string> name = arguments.text("xlsx");
    if (!name)
        return std::nullopt;
    requireExtension(pathFromUtf8(*name), {"xlsx"});
    return pathFromUtf8(*name);
}

void writeWorkbook(const Path& path, const Summary& summary) {
    std::vector<Path> inputs(summary.files.size());
    std::ranges::transform(summary.files, inputs.begin(), &SummaryFile::path);
    refuseToOverwrite(path, inputs);
    writeSummaryXlsx(path, summary);
}

Json outliersJson(const Summary& summary, std::span<const uint32_t> rows) {
    Json list = Json::array();
    for (const uint32_t place : rows) {
        const SummaryRow& row = summary.rows[place];
        list.push(Json::object({{"file", summary.files[row.file].name},
                                {"channel", summary.kinds[row.kind].name},
                                {"outlier", outlierWords(row)},
                                {"reason", outlierText(summary, row)},
                                {"deviation_db", row.value(Summary::deviationColumn)},
                                {"deviation_hz", row.value(Summary::deviationColumn + 1)},
                                {"findings", findingsJson(row.findings)}}));
    }
    return list;
}

/// The first few errors and failures, and the first few outliers.
std::string notableText(const Summary& summary, std::span<const uint32_t> outliers) {
    constexpr size_t mostListed = 10;
    std::string text;
    const auto add = [&](const char* word, const SummaryRow& row, const std::string& why) {
        text += fmt::format("{:<5} {} {}: {}\n", word, summary.files[row.file].name,
                            summary.kinds[row.kind].name, why);
    };
    const auto addRest = [&](size_t count) {
        text += count > mostListed ? fmt::format("and {} more\n", count - mostListed) : "";
    };
    size_t listed = 0;
    for (const SummaryRow& row : summary.rows)
        if (row.status != Status::Ok && listed++ < mostListed)
            add(nameOf(row.status), row, row.message);
    addRest(listed);
    for (const uint32_t row : outliers.first(std::min(outliers.size(), mostListed)))
        add("outlier", summary.rows[row], outlierText(summary, summary.rows[row]));
    addRest(outliers.size());
    return text;
}

void finish(Session& session, const Summary& summary, const Path& folder, Json json, std::string text) {
    if (const std::optional<Path> workbook = workbookOf(session.arguments()))
        writeWorkbook(*workbook, summary);
    const bool whole = !session.arguments().has("shard");
    std::vector<uint32_t> rows(summary.rows.size());
    std::iota(rows.begin(), rows.end(), 0);
    const std::vector<uint32_t> outliers = oddestOf(summary, rows);
    for (const std::string& remark : summary.remarks)
        session.warn(remark);
    text += notableText(summary, outliers) + summary.countsText() + '\n';
    text +=
        whole ? fmt::format("Wrote {} and {}\n", toUtf8(folder / summaryName), toUtf8(folder / "report.html"))
              : fmt::format("When all shards are done, run: batch --merge {}\n", toUtf8(folder));
    json.update(Json::object({{"output", toUtf8(folder)},
                              {"files", int64_t(summary.files.size())},
                              {"ok", summary.filesByStatus[0]},
                              {"fail", summary.filesByStatus[1]},
                              {"error", summary.filesByStatus[2]},
                              {"outlier", summary.outlierFiles},
                              {"outliers", outliersJson(summary, outliers)}}));
    session.finish(json, text);
    endWith(summary.worstStatus(), summary.countsText());
}

void merge(Session& session, const Path& folder) {
    const Given& arguments = session.arguments();
    const auto isOther = [](const auto& given) {
        return given.first != "merge" && given.first != "pdf" && given.first != "xlsx" &&
               given.first != "json";
    };
    if (!session.operands().empty() || std::ranges::any_of(arguments.values(), isOther))
        throw Error(ErrorKind::Usage, "--merge takes the files and the settings from the shards. Give it "
                                      "only --pdf, --xlsx or --json.");
    const Summary summary = mergeShards(folder, arguments.has("pdf"), session.control());
    session.recordOwnWork();
    finish(session, summary, folder, Json::object(), "");
}

void run(Session& session) {
    const Given& arguments = session.arguments();
    if (const std::optional<std::string> folder = arguments.text("merge")) {
        merge(session, pathFromUtf8(*folder));
        return;
    }
    if (session.operands().empty() || !arguments.has("o"))
        throw Error(ErrorKind::Usage,
                    "Name the files or folders, and a folder for the results: batch night -o results");
    if ((workbookOf(arguments) || arguments.has("pdf")) && arguments.has("shard"))
        throw Error(ErrorKind::Usage, "A shard writes no report. Give --pdf or --xlsx to --merge.");
    BatchJob job{.plan = planOf(session),
                 .patterns = arguments.texts("match"),
                 .folder = pathFromUtf8(*arguments.text("o")),
                 .shard = shardOf(arguments),
                 .threads = engineOptionsFrom(arguments, {}).threads,
                 .pdf = arguments.has("pdf"),
                 .reports = arguments.text("reports").value_or("")};
    if (const std::optional<Path> workbook = workbookOf(arguments))
        refuseToOverwrite(*workbook, filesNamedBy(job.plan.workspace.settings.measurements));
    if (std::optional<ReportChoices>& choices = job.plan.workspace.report;
        choices && arguments.has("channel"))
        choices->allChannels = true;
    for (const std::string& input : session.operands())
        job.inputs.push_back(pathFromUtf8(input));
    BatchOutcome outcome = runBatch(job, backendsOf(session), session.control());
    if (outcome.report.backend.empty())
        outcome.report.backend = "cpu";
    // The line about one job's threads and speed would not be true of many side by side.
    outcome.report.path.clear();
    session.record(outcome.report);
    finish(session, outcome.summary, job.folder, Json::object({{"reused", outcome.reusedFiles}}),
           outcome.reusedFiles > 0 ? fmt::format("{} files had their results already.\n", outcome.reusedFiles)
                                   : "");
}

} // namespace

Command batchCommand() {
    ParameterList output = outputOptions("The folder for the results, summary.csv and report.html");
    output.front().valueName = "DIR";
    const ParameterList own{matchOption(),
                            {"pdf", "", "Write report.pdf too"},
                            {"reports", "FORMAT", "Write a report on each file too", {"pdf", "html"}},
                            {"xlsx", "FILE", "Write the summary as a workbook too"},
                            {"shard", "K/N", "Do share K of N, counted from 0"},
                            {"merge", "DIR", "Join the shards in that folder"}};
    return {.name = "batch",
            .summary = "Apply one analysis to many recordings, with a summary and a report",
            .example = "batch night/ -o results --workspace pump.sidelobe",
            .operand = "INPUT",
            .operandHelp = "Recordings, and folders to search",
            .operandKind = Operands::Many,
            .options = output + own + planOptions(),
            .run = run};
}

} // namespace sidelobe::cli
