#include "core/project/batch/batch.h"

#include "core/base/parallel.h"
#include "core/base/platform/system.h"
#include "core/base/platform/unfinished.h"
#include "core/base/stopwatch.h"
#include "core/project/batch/folder_lock.h"
#include "core/project/batch/index.h"
#include "core/project/batch/outliers.h"
#include "core/project/batch/shards.h"
#include "core/project/report/unit_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace sidelobe {
namespace {

/// Up to this size, a core for each file is quicker than all cores or the GPU on one.
constexpr int64_t smallBytes = 64 << 20;
/// Of this many files, the first has its spectra cross-checked.
constexpr size_t checkedEvery = 100;

class Run {
public:
    Run(const BatchJob& job, const std::vector<BatchFile>& files, const ResultStore& store,
        const Control& control)
        : job_(job), files_(files), store_(store), control_(control) {
        std::error_code unknown;
        hasReports_ = std::filesystem::exists(job.folder / reportsName, unknown);
    }

    void analyse(std::vector<size_t> places, Backends backends, BatchOutcome& outcome) {
        for (const size_t place : places)
            totalWeight_ += weightOf(place);
        const int threads = job_.threads > 0 ? job_.threads : coreCount();
        const auto large =
            std::ranges::stable_partition(places, [&](size_t at) { return files_[at].bytes <= smallBytes; });
        const size_t small = large.begin() - places.begin();
        const size_t sideBySide = small >= size_t(threads) ? small : 0;
        analyseSideBySide(std::span(places).first(sideBySide), threads, backends, outcome);
        for (const size_t place : std::span(places).subspan(sideBySide))
            analyseOne(
                place, backends,
                control_.part(doneWeight_ / totalWeight_, (doneWeight_ + weightOf(place)) / totalWeight_),
                outcome);
    }

private:
    double weightOf(size_t place) const { return double(files_[place].bytes) + 1e5; }

    void analyseSideBySide(std::span<const size_t> places, int threads, Backends shared,
                           BatchOutcome& outcome) {
        Engine oneCore({.threads = 1});
        Backend& cpu = oneCore.backend(BackendChoice::Cpu);
        const Backends backends{job_.plan.backend == BackendChoice::Gpu ? shared.subject : cpu, cpu, 1};
        std::atomic<size_t> next = 0;
        runOnThreads(threads, [&](int /*thread*/) {
            try {
                for (size_t at = next++; at < places.size(); at = next++)
                    analyseOne(places[at], backends, {control_.stop}, outcome);
            } catch (...) {
                next = places.size();
                throw;
            }
        });
    }

    void analyseOne(size_t place, Backends backends, const Control& control, BatchOutcome& outcome) {
        const BatchFile& file = files_[place];
        const bool reused = store_.isCurrent(file.path);
        if (!reused && hasReports_)
            withdrawUnitReports(job_.folder, resultNameOf(file.path));
        const JobReport report =
            reused ? JobReport{} : store_.redo(job_.plan, file, backends, place % checkedEvery == 0, control);
        const std::scoped_lock lock(mutex_);
        outcome.reusedFiles += reused ? 1 : 0;
        if (!report.backend.empty())
            outcome.report.add(report);
        doneWeight_ += weightOf(place);
        control_.advance(doneWeight_ / totalWeight_);
    }

    const BatchJob& job_;
    const std::vector<BatchFile>& files_;
    const ResultStore& store_;
    const Control control_;
    bool hasReports_ = false;
    std::mutex mutex_;
    double totalWeight_ = 0;
    double doneWeight_ = 0;
};

/// Only what an earlier batch wrote may be replaced.
void prepareFolder(const Path& folder) {
    std::error_code failure;
    for (const char* name : {summaryName, "report.html", "report.pdf"})
        if (std::filesystem::exists(folder / name, failure) && !isBatchOutput(folder / name))
            throw fileError(folder / name,
                            "is not from a batch, and will not be overwritten. Choose another folder.");
    std::filesystem::create_directories(folder / resultsName, failure);
    if (failure)
        throw fileError(folder, "cannot be made a folder for results: " + failure.message());
}

/// One that has only its settings and its files.
void complete(Summary& summary, const Path& folder, const Control& control) {
    const ResultStore store(folder, digestOf(summary.settings));
    gather(summary, store, control.part(0, 0.5));
    findOutliers(summary, store, 0, control.part(0.5, 1));
}

void writeOverview(const Path& folder, const Summary& summary, bool pdf, const Control& control) {
    // An earlier run's verdicts must not lie beside the new ones.
    std::error_code absent;
    if (std::filesystem::exists(folder / "report.pdf", absent))
        std::filesystem::rename(folder / "report.pdf", folder / resultsName / "earlier-report.pdf", absent);
    writeIndex(folder, summary);
    writeSummaryCsv(folder / summaryName, summary);
    saveBatchReport(folder / "report.html", summary, folder, control);
    if (pdf)
        saveBatchReport(folder / "report.pdf", summary, folder, control);
}

} // namespace

BatchOutcome runBatch(const BatchJob& job, Backends backends, const Control& control) {
    const Stopwatch watch;
    checkPlan(job.plan);
    const Listing listing = listRecordings(job.inputs, job.patterns, job.plan, control);
    prepareFolder(job.folder);
    const FolderLock lock(job.folder, job.shard);
    sweep(job.folder / resultsName);
    if (job.shard)
        withdrawShard(job.folder, *job.shard);

    BatchOutcome outcome{
        .summary = {.settings = settingsOf(job.plan), .scale = job.plan.workspace.settings.analysis.scale}};
    Summary& summary = outcome.summary;
    const ResultStore store(job.folder, digestOf(summary.settings));
    const std::vector<size_t> places = filesOfShard(listing.files, job.shard.value_or(Shard{}));
    const double analysing = job.reports.empty() ? 1 : 0.1;
    const Control first = control.part(0, analysing);
    Run(job, listing.files, store, first.part(0, 0.9)).analyse(places, backends, outcome);

    summary.files.reserve(places.size());
    for (const size_t place : places) {
        const BatchFile& file = listing.files[place];
        summary.files.push_back({file.name, resultNameOf(file.path), file.path});
    }
    gather(summary, store, first.part(0.9, 0.95));
    if (job.shard) {
        noteShard(job.folder, *job.shard, listing.files, summary);
    } else {
        findOutliers(summary, store, job.threads, first.part(0.95, 1));
        writeOverview(job.folder, summary, job.pdf, {control.stop});
    }
    if (!job.reports.empty())
        if (const std::string warning = saveUnitReports(job, summary, backends, control.part(analysing, 1));
            !warning.empty())
            outcome.report.warn(warning);
    if (listing.passedOver > 0 && job.patterns.empty())
        outcome.report.warn(
            fmt::format("{} files were passed over, since their extensions are not those of recordings.",
                        listing.passedOver));
    outcome.report.timing.total = watch.seconds();
    return outcome;
}

Summary mergeShards(const Path& folder, bool pdf, const Control& control) {
    const FolderLock lock(folder, std::nullopt);
    Summary summary = joinShards(folder);
    prepareFolder(folder);
    complete(summary, folder, control);
    writeOverview(folder, summary, pdf, {control.stop});
    return summary;
}

Summary loadSummary(const Path& folder, const std::vector<Path>& inputs, const Control& control) {
    Summary summary = readIndex(folder, inputs);
    complete(summary, folder, control);
    return summary;
}

} // namespace sidelobe
