#include "core/project/report/unit_reports.h"

#include "core/project/report/recording_report.h"

#include <fmt/core.h>

namespace sidelobe {

std::string saveUnitReports(const BatchJob& job, const Summary& summary, Backends backends,
                            const Control& control) {
    const Path folder = job.folder / reportsName;
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure)
        throw fileError(folder, "cannot be made a folder for reports: " + failure.message());
    std::vector<std::string> problems;
    const auto count = double(summary.files.size());
    for (size_t index = 0; index < summary.files.size(); ++index) {
        const SummaryFile& file = summary.files[index];
        const Control part = control.part(double(index) / count, double(index + 1) / count);
        const Path path = folder / (file.resultName + '.' + job.reports);
        Document document;
        try {
            const auto recording =
                std::make_shared<const Recording>(openRecording(file.path, job.plan.options, {part.stop}));
            document = reportOf(gatherReport(job.plan, recording, backends, part), job.plan.workspace);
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
