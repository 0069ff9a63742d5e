#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/compute/schedule.h"
#include "core/cpu/cpu_backend.h"
#include "core/cpu/evaluator.h"
#include "core/cpu/job_run.h"
#include "core/signal/row_cache.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <queue>
#include <utility>

namespace sidelobe {
namespace {

/// A thread keeps its arrays for this many jobs. With more, it keeps only those of its last.
constexpr size_t mostKeptJobs = 8;

/// What a job asks of the threads.
struct Demand {
    double points = 0;
    int64_t fftSize = 0;
};

Demand demandOf(const ListedJob& listed) {
    Demand demand{double(sampleCountOf(listed))};
    if (const auto* frames = std::get_if<const FramesJob*>(&listed.job);
        frames && !(*frames)->outputs.empty()) {
        demand.fftSize = (*frames)->size();
        demand.points = std::max(demand.points, double(Schedule(**frames).frames() * demand.fftSize));
    } else if (const auto* products = std::get_if<const ProductsJob*>(&listed.job)) {
        demand.fftSize = (*products)->size();
        demand.points =
            double((*products)->grid.count * demand.fftSize) * double((*products)->sources.size());
    }
    const auto samples = double(sampleCountOf(listed)) / double(sourcesOf(listed).size());
    for (const SampleSource& source : sourcesOf(listed))
        demand.points += samples * costOf(source).operations;
    return demand;
}

int threadsFor(std::span<const ListedJob> jobs, int threads) {
    constexpr double pointsWorthAThread = 1 << 16;
    double points = 0;
    int64_t keptSize = 0;
    for (const ListedJob& job : jobs) {
        const Demand demand = demandOf(job);
        points += demand.points;
        keptSize =
            jobs.size() <= mostKeptJobs ? keptSize + demand.fftSize : std::max(keptSize, demand.fftSize);
        for (const SampleSource& source : sourcesOf(job))
            threads = threadsThatFit(threads, source);
    }
    return int(std::clamp<double>(points / pointsWorthAThread, 1, threadsThatFit(threads, keptSize)));
}

/// Where a job's samples lie, roughly.
struct Course {
    size_t file = 0;
    double firstByte = 0;
    double bytes = 0;
};

Course courseOf(const ListedJob& job, std::vector<const Path*>& files) {
    const std::vector<const SampleSource*> stored = storedSourcesOf({&job, 1});
    if (stored.empty())
        return {};
    const SampleSource& leaf = *stored.front();
    int64_t first = INT64_MAX;
    int64_t end = 0;
    for (const Extent& extent : leaf.extents) {
        if (extent.isGap())
            continue;
        first = std::min(first, extent.byteOffset);
        end = std::max(end, extent.byteOffset + extent.sampleCount * leaf.strideBytes);
    }
    size_t file = 0;
    while (file < files.size() && files[file]->native() != leaf.path.native())
        ++file;
    if (file == files.size())
        files.push_back(&leaf.path);
    const double perSample = double(std::max<int64_t>(end - first, 0)) /
                             double(std::max<int64_t>(sourcesOf(job).front().sampleCount(), 1));
    const SampleRange range = rangeOf(job);
    return {file, double(first) + perSample * double(range.first), perSample * double(range.count())};
}

/// Hands out the steps of all the jobs in the order of their bytes in the files, so that interleaved channels
/// advance together, and channels that lie apart go one after another.
class StepQueue {
public:
    StepQueue(std::span<const ListedJob> jobs, std::span<const std::unique_ptr<JobRun>> runs,
              const Control& control)
        : runs_(runs), control_(control) {
        std::vector<const Path*> files;
        for (size_t index = 0; index < jobs.size(); ++index) {
            const Course& course = courses_.emplace_back(courseOf(jobs[index], files));
            next_.emplace(course.file, course.firstByte, index);
        }
    }

    /// A step and its job. The step is empty at the end.
    std::pair<JobRun::Step, size_t> take() {
        const std::scoped_lock lock(mutex_);
        while (!next_.empty() && !abandoned_) {
            control_.advance(std::min(taken_ / double(runs_.size()), 1.0));
            const size_t index = std::get<2>(next_.top());
            next_.pop();
            JobRun& run = *runs_[index];
            const double before = run.taken();
            if (JobRun::Step step = run.take()) {
                const Course& course = courses_[index];
                taken_ += run.taken() - before;
                next_.emplace(course.file, course.firstByte + course.bytes * run.taken(), index);
                return {std::move(step), index};
            }
        }
        return {};
    }

    void abandon() {
        abandoned_ = true;
        for (const auto& run : runs_)
            run->abandon();
    }

private:
    using Place = std::tuple<size_t, double, size_t>;

    const std::span<const std::unique_ptr<JobRun>> runs_;
    const Control& control_;
    std::vector<Course> courses_;
    std::mutex mutex_;
    std::priority_queue<Place, std::vector<Place>, std::greater<>> next_;
    double taken_ = 0;
    std::atomic<bool> abandoned_ = false;
};

/// Returns the seconds that the thread read.
double takeSteps(StepQueue& queue, std::span<const std::unique_ptr<JobRun>> runs, int thread) {
    double readSeconds = 0;
    size_t last = 0;
    for (auto next = queue.take(); next.first; next = queue.take()) {
        if (runs.size() > mostKeptJobs && next.second != last)
            runs[last]->leave(thread);
        last = next.second;
        readSeconds += std::exchange(next.first, {})(thread);
    }
    for (const auto& run : runs)
        run->leave(thread);
    return readSeconds;
}

} // namespace

std::vector<JobReport> CpuBackend::together(std::span<const ListedJob> jobs, const Control& control) {
    const bool isLoneSummary =
        jobs.size() == 1 && std::holds_alternative<const SamplesJob*>(jobs.front().job);
    if (isLoneSummary || std::ranges::any_of(jobs, givesValues))
        return Backend::together(jobs, control);
    const Stopwatch watch;
    RunContext context{threadsFor(jobs, threads_), control.stop};
    std::vector<std::unique_ptr<JobRun>> runs;
    int64_t stepSamples = 0;
    int64_t lanes = 0;
    for (const ListedJob& listed : jobs) {
        runs.push_back(
            std::visit([&](const auto* job) { return runOf(*job, listed.out, context); }, listed.job));
        stepSamples = std::max(stepSamples, runs.back()->stepSamples());
        lanes += std::ssize(sourcesOf(listed));
    }
    // Where there are more threads than channels, they are at several steps at once.
    RowCache cache(storedSourcesOf(jobs), RowCache::Use::InStep,
                   stepSamples * ((context.threads - 1) / lanes + 1));
    const ReadingScope scope(&cache);
    StepQueue queue(jobs, runs, control);
    JobReport whole{.backend = "cpu", .timing = {.plan = watch.seconds()}, .threads = context.threads};

    std::vector<double> readSeconds(context.threads);
    runOnThreads(context.threads, [&](int thread) {
        try {
            readSeconds[thread] = takeSteps(queue, runs, thread);
        } catch (...) {
            queue.abandon();
            throw;
        }
    });
    for (const auto& run : runs)
        run->finish();

    whole.timing.total = watch.seconds();
    whole.timing.read = std::reduce(readSeconds.begin(), readSeconds.end()) / context.threads;
    whole.timing.compute = whole.timing.total - whole.timing.plan - whole.timing.read;
    std::vector<JobReport> reports = sharedOut(whole, jobs);
    for (size_t index = 0; index < jobs.size(); ++index)
        reports[index].path = runs[index]->path();
    return reports;
}

} // namespace sidelobe
