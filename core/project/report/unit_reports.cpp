#include "core/project/report/unit_reports.h"

#include "core/project/report/recording_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// The chosen channels or, if the batch has found fault with another, all that it has measured.
ReportMatter matterOf(Plan plan, const std::shared_ptr<const Recording>& recording, ptrdiff_t troubled,
                      Backends backends, const Control& control) {
    ReportMatter matter = gatherReport(plan, recording, backends, control);
    const auto isTroubled = [](const ChannelAnalysis& channel) { return channel.status() != Status::Ok; };
    if (!plan.workspace.report || std::ranges::count_if(matter.channels, isTroubled) >= troubled)
        return matter;
    plan.workspace.report->allChannels = true;
    return gatherReport(plan, recording, backends, {control.stop});
}

} // namespace

void withdrawUnitReports(const Path& folder, const std::string& resultName) {
    for (const char* extension : {".pdf", ".html"}) {
        const Path report = folder / reportsName / (resultName + extension);
        std::error_code failure;
        if (std::filesystem::exists(report, failure))
            std::filesystem::rename(
                report, folder / resultsName / (resultName + ".earlier-report" + extension), failure);
    }
}

std::string saveUnitReports(const BatchJob& job, const Summary& summary, Backends backends,
                            const Control& control) {
    const Path folder = job.folder / reportsName;
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure)
        throw fileError(folder, "cannot be made a folder for reports: " + failure.message());
    std::vector<std::string> problems;
    std::vector<ptrdiff_t> troubled(summary.files.size());
    for (const SummaryRow& row : summary.rows)
        troubled[row.file] += row.status == Status::Ok ? 0 : 1;
    const auto count = double(summary.files.size());
    for (size_t index = 0; index < summary.files.size(); ++index) {
        const SummaryFile& file = summary.files[index];
        const Control part = control.part(double(index) / count, double(index + 1) / count);
        const Path path = folder / (file.resultName + '.' + job.reports);
        Document document;
        try {
            const auto recording =
                std::make_shared<const Recording>(openRecording(file.path, job.plan.options, {part.stop}));
            document =
                reportOf(matterOf(job.plan, recording, troubled[index], backends, part), job.plan.workspace);
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::GpuUnusable)
                throw;
            std::filesystem::remove(path, failure);
            problems.push_back(shownMessage(job.plan, file.path, error.what()));
            continue;
        }
        saveDocument(path, document, {part.stop});
    }
    return problems.empty()
               ? ""
               : fmt::format("{} of the files got no report. {}", problems.size(), problems.front());
}

} // namespace sidelobe
