#include "core/compute/pass.h"

#include "core/base/platform/system.h"
#include "core/compute/job_list.h"
#include "core/compute/pass_task.h"
#include "core/signal/row_cache.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace sidelobe {
namespace {

using State = RunningTask::State;

/// What the tasks that wait may hold between them.
constexpr int64_t mostWaitingBytes = 96 << 20;
/// A task that computes holds about this many times the bytes of its job, most of them to cover the ends.
constexpr int64_t workingFactor = 8;

std::vector<const SampleSource*> storedSourcesOf(std::span<const PassTask> tasks) {
    std::vector<const SampleSource*> stored;
    for (const PassTask& task : tasks)
        for (const SampleSource& source : task.sources)
            addStoredSources(source, stored);
    return stored;
}

/// The mean of the tasks' progress, which never falls.
class MeanProgress {
public:
    MeanProgress(size_t tasks, const Control& control) : control_(control), done_(tasks) {}

    std::function<void(double)> of(size_t task) {
        if (!control_.progress)
            return {};
        return [this, task](double fraction) {
            const std::scoped_lock lock(mutex_);
            sum_ += std::max(fraction - done_[task], 0.0);
            done_[task] = std::max(done_[task], fraction);
            const double mean = std::min(sum_ / double(done_.size()), 1.0);
            if (mean - told_ >= 1e-3)
                control_.progress(told_ = mean);
        };
    }

private:
    const Control& control_;
    std::mutex mutex_;
    std::vector<double> done_;
    double sum_ = 0;
    double told_ = -1;
};

/// A round gives each task a turn, in order, until those that wait fill their memory. Their jobs then go to
/// the back ends. Which jobs meet in a list follows from the tasks alone, and not from the threads.
class Rounds {
public:
    Rounds(std::span<const PassTask> tasks, int threads, const Control& control)
        : threads_(threads), control_(control), progress_(tasks.size(), control),
          cache_(storedSourcesOf(tasks), RowCache::Use::Repeated) {
        for (const PassTask& task : tasks)
            tasks_.emplace_back(task, floor_, cache_, progress_.of(tasks_.size()));
    }

    void run() {
        const ReadingScope scope(&cache_);
        const std::stop_callback relay(control_.stop, [&] { stopFrom(0); });
        std::unique_lock lock(floor_.mutex);
        while (first_ < tasks_.size() && (!isEnding() || tasks_[first_].state() != State::New))
            answer(round(lock), lock);
        if (failure_)
            std::rethrow_exception(failure_);
        control_.throwIfStopped();
    }

private:
    bool isEnding() const { return failure_ || control_.stop.stop_requested(); }

    void stopFrom(size_t first) {
        for (size_t index = first; index < tasks_.size(); ++index)
            tasks_[index].requestStop();
    }

    /// Waits, and meanwhile sees to the tasks that have ended. Those before one that has failed go on until
    /// they next wait, so that the same failure is the earliest on any number of threads.
    void waitUntil(std::unique_lock<std::mutex>& lock, const std::function<bool()>& condition) {
        for (;; floor_.changed.wait(lock, [&] { return !floor_.ended.empty() || condition(); })) {
            for (std::thread& thread : std::exchange(floor_.ended, {}))
                thread.join();
            if (std::exchange(floor_.failed, false))
                noteEarliestFailure();
            if (condition())
                return;
        }
    }

    void noteEarliestFailure() {
        for (size_t index = 0; index < std::min(failed_, tasks_.size()); ++index) {
            if (tasks_[index].failure()) {
                failure_ = tasks_[index].failure();
                failed_ = index;
                stopFrom(index);
            }
        }
    }

    /// Returns the end of the tasks that have had their turn, and are now waiting or have ended.
    size_t round(std::unique_lock<std::mutex>& lock) {
        floor_.waitingBytes = 0;
        // Until a task has shown what it holds, it is taken to need all.
        const auto hasRoom = [&] {
            const int64_t each = floor_.heaviestBytes > 0 ? floor_.heaviestBytes : mostWaitingBytes;
            return floor_.running == 0 ||
                   (floor_.running < threads_ && floor_.running * each * workingFactor < mostWaitingBytes &&
                    floor_.waitingBytes + floor_.running * each < mostWaitingBytes);
        };
        size_t end = first_;
        for (; end < tasks_.size(); ++end) {
            waitUntil(lock, hasRoom);
            RunningTask& task = tasks_[end];
            if (isEnding() ? task.state() == State::New : floor_.waitingBytes >= mostWaitingBytes)
                break;
            if (task.state() == State::Held)
                floor_.waitingBytes += task.bytes();
            else if (task.state() != State::Ended && task.state() != State::Running && !resume(end))
                break;
        }
        waitUntil(lock, [&] { return floor_.running == 0; });
        while (first_ < end && tasks_[first_].state() == State::Ended)
            ++first_;
        return end;
    }

    /// Returns false if the system has no more threads.
    bool resume(size_t index) {
        try {
            tasks_[index].resume();
            return true;
        } catch (const std::system_error&) {
            if (index == first_)
                throw;
            return false;
        }
    }

    void answer(size_t end, std::unique_lock<std::mutex>& lock) {
        std::vector<RunningTask*> held;
        int64_t bytes = 0;
        for (size_t index = first_; index < end && (bytes < mostWaitingBytes || isEnding()); ++index) {
            RunningTask& task = tasks_[index];
            if (task.state() == State::Ahead && !isEnding())
                return;
            if (task.state() == State::Held)
                held.push_back(&task);
            bytes += task.bytes();
        }
        std::vector<HeldJobs*> calls;
        calls.reserve(held.size());
        for (const RunningTask* task : held)
            calls.push_back(task->held());
        if (isEnding()) {
            stopFrom(0);
            for (HeldJobs* call : calls)
                call->failure = std::make_exception_ptr(Cancelled());
        } else if (!calls.empty()) {
            lock.unlock();
            answerSome(calls, control_.stop);
            lock.lock();
        }
        for (RunningTask* task : held)
            if (task->held()->isAnswered())
                task->makeReady();
    }

    const int threads_;
    const Control& control_;
    MeanProgress progress_;
    RowCache cache_;
    PassFloor floor_;
    std::deque<RunningTask> tasks_;
    size_t first_ = 0; ///< of the tasks that have not ended
    std::exception_ptr failure_;
    size_t failed_ = SIZE_MAX;
};

} // namespace

void runPass(std::span<const PassTask> tasks, int threads, const Control& control) {
    struct Direct final : Pass {
        Backend& through(Backend& backend) override { return backend; }
    } direct;
    if (tasks.size() == 1)
        tasks.front().work(direct, control);
    else if (!tasks.empty())
        Rounds(tasks, threads > 0 ? threads : coreCount(), control).run();
}

} // namespace sidelobe
