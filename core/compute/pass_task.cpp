#include "core/compute/pass_task.h"

#include "core/base/platform/heap.h"
#include "core/compute/job_list.h"

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

/// A thread's stack, and what a task keeps beside its jobs.
constexpr int64_t taskBytes = 48 << 10;
/// How far a task reads before it lets the others catch up.
constexpr int64_t stepBytes = 24 << 20;

/// Each thread has a heap of its own, where the arrays that a heavy task has freed would lie unused.
void tidyAfter(int64_t jobBytes) {
    constexpr int64_t heavyBytes = 1 << 20;
    if (jobBytes >= heavyBytes)
        releaseFreedMemory();
}

bool readsFiles(std::span<const ListedJob> jobs) {
    return std::ranges::none_of(jobs, givesValues) && !storedSourcesOf(jobs).empty();
}

} // namespace

void PassFloor::addRunning(int count) {
    sharedSeconds();
    running += count;
    ++changes;
    changed.notify_all();
}

double PassFloor::sharedSeconds() {
    return sharedSeconds_ += sinceChange_.lap() / std::max(running, 1);
}

class RunningTask::Through final : public Backend {
public:
    Through(RunningTask& task, Backend& backend) : inner(backend), task_(task) {}

    Backend& inner;

    JobReport frames(const FramesJob& job, std::span<double> out, const Control& control) override {
        return asList({&job, out}, control);
    }

    JobReport products(const ProductsJob& job, std::span<double> out, const Control& control) override {
        return asList({&job, out}, control);
    }

    JobReport samples(const SamplesJob& job, std::span<double> out, const Control& control) override {
        validate(job);
        return asList({&job, out}, control);
    }

    JobReport transform(const TransformJob& job, const std::byte* in, std::byte* out,
                        const Control& control) override {
        task_.noteBuffer(job.bytes());
        return atOnce([&] { return std::vector{inner.transform(job, in, out, control)}; }).front();
    }

    std::vector<JobReport> together(std::span<const ListedJob> jobs, const Control& control) override {
        if (!readsFiles(jobs))
            return atOnce([&] { return inner.together(jobs, control); });
        control.throwIfStopped();
        HeldJobs call{inner, jobs, control};
        task_.hold(call);
        if (call.failure)
            std::rethrow_exception(call.failure);
        control.throwIfStopped();
        return call.isAnswered() ? std::move(call.reports) : inner.together(jobs, control);
    }

private:
    std::vector<JobReport> atOnce(const std::function<std::vector<JobReport>()>& work) {
        const auto sharedSeconds = [&floor = task_.floor_] {
            const std::scoped_lock lock(floor.mutex);
            return floor.sharedSeconds();
        };
        const Stopwatch watch;
        const double start = sharedSeconds();
        std::vector<JobReport> reports = work();
        const double own = sharedSeconds() - start;
        const double share = own > 0 ? std::min(own / watch.seconds(), 1.0) : 1;
        for (JobReport& report : reports)
            for (const TimingField& field : timingFields)
                report.timing.*field.seconds *= share;
        return reports;
    }

    RunningTask& task_;
};

RunningTask::RunningTask(const PassTask& task, PassFloor& floor, SharedReading& reading,
                         std::function<void(double)> progress)
    : task_(task), floor_(floor), reading_(reading), progress_(std::move(progress)) {}

RunningTask::~RunningTask() = default;

Backend& RunningTask::through(Backend& backend) {
    const std::scoped_lock lock(floor_.mutex);
    for (const auto& known : backends_)
        if (&known->inner == &backend || known.get() == &backend)
            return *known;
    return *backends_.emplace_back(std::make_unique<Through>(*this, backend));
}

void RunningTask::resume() {
    if (state_ == State::New)
        thread_ = std::thread([this] { run(); });
    state_ = State::Running;
    held_ = nullptr;
    aheadBytes_ = 0;
    floor_.addRunning(1);
    resumed_.notify_all();
}

void RunningTask::run() {
    std::exception_ptr failure;
    try {
        const ReadingScope scope(this);
        const Control control{stop_.get_token(), progress_};
        task_.work(*this, control);
        if (progress_)
            progress_(1);
    } catch (const Cancelled&) {
        failure = stop_.stop_requested() ? nullptr : std::current_exception();
    } catch (...) {
        failure = std::current_exception();
    }
    tidyAfter(largestJobBytes_);
    const std::scoped_lock lock(floor_.mutex);
    floor_.failed |= failure != nullptr;
    failure_ = std::move(failure);
    floor_.ended.push_back(std::move(thread_));
    stopRunning(State::Ended, 0);
}

void RunningTask::stopRunning(State state, int64_t bytes) {
    state_ = state;
    bytes_ = bytes;
    floor_.waitingBytes += bytes;
    floor_.heaviestBytes = std::max({floor_.heaviestBytes, bytes, taskBytes});
    floor_.addRunning(-1);
}

/// Leaves the call unanswered if another thread of the task is waiting already.
void RunningTask::hold(HeldJobs& call) {
    const int64_t bytes = taskBytes + call.bytes();
    tidyAfter(largestJobBytes_ = std::max(largestJobBytes_.load(), bytes));
    std::unique_lock lock(floor_.mutex);
    if (state_ != State::Running)
        return;
    held_ = &call;
    stopRunning(State::Held, bytes);
    resumed_.wait(lock, [&] { return held_ != &call; });
}

std::optional<int64_t> RunningTask::read(ColumnRead read, std::span<std::byte> out) {
    read.leadBytes = std::max(read.leadBytes, stepBytes);
    const std::optional<int64_t> ahead = reading_.read(read, out);
    aheadBytes_ += ahead.value_or(0);
    if (ahead > 0 && aheadBytes_ >= stepBytes && keepsStep_)
        waitForOthers();
    return ahead;
}

void RunningTask::noteBuffer(size_t bytes) {
    bufferBytes_ = std::max(bufferBytes_.load(), bytes);
}

void RunningTask::waitForOthers() {
    constexpr int64_t buffers = 4;
    std::unique_lock lock(floor_.mutex);
    if (state_ == State::Running && aheadBytes_ >= stepBytes)
        stopRunning(State::Ahead, taskBytes + buffers * int64_t(bufferBytes_));
    // The reader may hold a lock that another task needs. It then goes on by itself.
    for (int64_t seen = -1; state_ == State::Ahead;) {
        if (std::exchange(seen, floor_.changes) == floor_.changes) {
            keepsStep_ = false;
            resume();
        }
        resumed_.wait_for(lock, std::chrono::seconds(2), [&] { return state_ != State::Ahead; });
    }
}

} // namespace sidelobe
