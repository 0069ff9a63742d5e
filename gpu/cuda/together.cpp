#include "gpu/cuda/together.h"

#include "core/base/stopwatch.h"
#include "gpu/cuda/job_run.h"

#include <algorithm>
#include <array>
#include <queue>
#include <utility>

namespace sidelobe::gpu {
namespace {

/// One try at a list of jobs.
class ListRun {
public:
    ListRun(Device& device, std::span<const ListedJob> jobs, int64_t segmentPoints, const Control& control)
        : jobs_(jobs), supply_(device, control) {
        for (const ListedJob& listed : jobs) {
            control.advance(0);
            runs_.push_back(
                std::visit([&](const auto* job) { return runOf(*job, listed.out, supply_, segmentPoints); },
                           listed.job));
        }
        for (size_t index = 0; index < turns_.size(); ++index)
            turns_[index].staging =
                reinterpret_cast<SegmentRecord*>(device.staging.get()) + index * Device::mostGroupSegments;
    }

    void prepare() {
        const Carver sizes = carve({});
        carve({supply_.device.memory.scratch(sizes.size()), sizes});
        supply_.prepare();
        for (const auto& run : runs_) {
            supply_.control.advance(0);
            run->prepare();
        }
    }

    /// Jobs that stream through one ring take turns, and the one that is furthest behind goes next. The
    /// others run one after another, and the first leaves its rows resident for the rest.
    void compute(JobReport& report) {
        using Place = std::tuple<size_t, double, size_t>;
        std::priority_queue<Place, std::vector<Place>, std::greater<>> next;
        for (size_t index = 0; index < runs_.size(); ++index)
            next.push(placeOf(index, 0));
        std::vector<double> done(runs_.size());
        for (size_t count = 0; !next.empty(); ++count) {
            supply_.control.advance(supply_.progress);
            const size_t index = std::get<2>(next.top());
            next.pop();
            Turn& turn = turns_[count % turns_.size()];
            await(turn, report.timing);
            const std::optional<double> fraction =
                runs_[index]->step(turn, runs_[index]->ring() && !next.empty());
            if (!fraction)
                continue;
            const double added = *fraction - std::exchange(done[index], *fraction);
            supply_.progress = std::min(supply_.progress + added / double(runs_.size()), 1.0);
            next.push(placeOf(index, *fraction));
        }
        for (Turn& turn : turns_)
            await(turn, report.timing);
        supply_.device.stream.wait();

        const Uploader::Totals uploads = supply_.device.uploader.takeTotals();
        report.uploadedBytes += uploads.bytes;
        report.timing.read += uploads.readSeconds;
        report.timing.upload += uploads.busSeconds;
    }

    JobRun& operator[](size_t index) { return *runs_[index]; }

private:
    static void await(Turn& turn, Timing& timing) {
        timing.compute += turn.computing.take();
        timing.download += turn.downloading.take();
    }

    Carver carve(Carver carver) {
        supply_.carve(carver);
        for (const auto& run : runs_) {
            carver.lendAgain(0);
            run->carve(carver);
        }
        return carver;
    }

    std::tuple<size_t, double, size_t> placeOf(size_t index, double fraction) const {
        const std::optional<size_t> ring = runs_[index]->ring();
        if (!ring)
            return {SIZE_MAX, 0, index};
        const SampleRange range = rangeOf(jobs_[index]);
        const auto samples = double(sourcesOf(jobs_[index]).front().sampleCount());
        return {*ring, (double(range.first) + fraction * double(range.count())) / samples, index};
    }

    const std::span<const ListedJob> jobs_;
    std::vector<std::unique_ptr<JobRun>> runs_;
    std::array<Turn, Device::chunksInFlight> turns_;
    Supply supply_; ///< goes first, so that no kernel outlives its job
};

} // namespace

std::vector<JobReport> computeTogether(Device& device, std::span<const ListedJob> jobs,
                                       const Control& control) {
    const Stopwatch watch;
    JobReport whole{.backend = "gpu"};
    std::vector<std::string> paths;
    std::vector<ListedJob> left(jobs.begin(), jobs.end());
    for (int64_t segmentPoints = INT64_MAX; !left.empty(); segmentPoints = 1) {
        const Stopwatch planning;
        const std::vector<ListedJob> tried = std::exchange(left, {});
        ListRun list(device, tried, segmentPoints, control);
        list.prepare();
        whole.timing.plan += planning.seconds();
        list.compute(whole);
        for (size_t index = 0; index < tried.size(); ++index) {
            if (paths.size() < jobs.size())
                paths.push_back(list[index].path());
            if (!list[index].finish() && segmentPoints > 1)
                left.push_back(tried[index]);
        }
    }
    whole.timing.total = watch.seconds();
    // Pieces that share the bus are each timed in full.
    whole.timing.upload = std::min(whole.timing.upload, whole.timing.total);
    std::vector<JobReport> reports = sharedOut(whole, jobs);
    for (size_t index = 0; index < jobs.size(); ++index)
        reports[index].path = paths[index];
    return reports;
}

} // namespace sidelobe::gpu
