#pragma once

#include "core/base/shared_reading.h"
#include "core/base/stopwatch.h"
#include "core/compute/held_jobs.h"
#include "core/compute/pass.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace sidelobe {

/// What the tasks of a pass share. The mutex also guards the state of each.
struct PassFloor {
    std::mutex mutex;
    std::condition_variable changed;
    int running = 0;
    int64_t changes = 0;
    int64_t waitingBytes = 0;  ///< of the tasks that have had their turn in this round
    int64_t heaviestBytes = 0; ///< of any task that has waited
    std::vector<std::thread> ended;
    bool failed = false; ///< whether one of those has

    void addRunning(int count);
    /// A clock that the running tasks share, so that their times add up to the wall's.
    double sharedSeconds();

private:
    Stopwatch sinceChange_;
    double sharedSeconds_ = 0;
};

/// One task on a thread of its own. It runs until it asks for jobs on files, has read far ahead of the
/// others, or ends.
class RunningTask final : public Pass, public SharedReading {
public:
    enum class State { New, Ready, Running, Ahead, Held, Ended };

    RunningTask(const PassTask& task, PassFloor& floor, SharedReading& reading,
                std::function<void(double)> progress);
    ~RunningTask() override;
    RunningTask(const RunningTask&) = delete;
    RunningTask& operator=(const RunningTask&) = delete;

    Backend& through(Backend& backend) override;
    std::optional<int64_t> read(ColumnRead read, std::span<std::byte> out) override;
    void noteBuffer(size_t bytes) override;

    // These are for the pass, which holds the mutex.
    State state() const { return state_; }
    HeldJobs* held() const { return held_; }
    /// What it threw, unless that was only because it was asked to stop.
    const std::exception_ptr& failure() const { return failure_; }
    /// The memory that it is taken to hold while it waits.
    int64_t bytes() const { return bytes_; }
    /// Lets it go on, or starts it. Throws std::system_error if there is no thread for it.
    void resume();
    /// Once its held jobs are answered.
    void makeReady() { state_ = State::Ready; }
    /// The mutex need not be held for this one.
    void requestStop() { stop_.request_stop(); }

private:
    class Through;

    void run();
    void stopRunning(State state, int64_t bytes);
    void hold(HeldJobs& call);
    void waitForOthers();

    const PassTask& task_;
    PassFloor& floor_;
    SharedReading& reading_;
    std::function<void(double)> progress_;
    std::stop_source stop_;
    std::vector<std::unique_ptr<Through>> backends_;

    std::thread thread_;
    std::condition_variable resumed_;
    State state_ = State::New;
    HeldJobs* held_ = nullptr;
    int64_t bytes_ = 0;
    std::atomic<int64_t> largestJobBytes_ = 0;
    std::exception_ptr failure_;
    std::atomic<int64_t> aheadBytes_ = 0;
    std::atomic<size_t> bufferBytes_ = 0;
    std::atomic<bool> keepsStep_ = true;
};

} // namespace sidelobe
