#pragma once

#include "core/compute/control.h"
#include "gpu/cuda/handles.h"
#include "gpu/cuda/host_pages.h"
#include "gpu/cuda/row_reader.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace sidelobe::gpu {

/// Carries rows from a file to the device, in their stored encoding. The reader threads share each block in
/// pieces. Each has two pinned slots, and reads into one while the other is on the bus. All slots together
/// are small enough to stay in a server's last cache, which spares the bytes two trips through memory.
class Uploader {
public:
    static constexpr int64_t mostRowBytes = 128 << 10;
    static size_t ringBytes();

    /// The ring has ringBytes().
    Uploader(int device, HostPages ring);

    /// Queues a block of rows. The reader must last until they are waited for or drained.
    void add(const RowReader& reader, SampleRange rows, std::byte* to);
    /// A mark behind all blocks that are queued so far.
    int64_t mark() const { return added_; }
    /// Waits until the blocks before `mark` have arrived.
    void waitFor(int64_t mark, const Control& control, double progress);

    struct Totals {
        int64_t bytes = 0;
        double readSeconds = 0; ///< the mean of the threads
        double busSeconds = 0;  ///< scaled up from the pieces that were timed
    };
    /// Drops what is still queued, and waits for the rest.
    void drain() noexcept;
    /// Drains, and returns the totals since the last call.
    Totals takeTotals();

private:
    struct Block {
        int64_t index = 0;
        const RowReader* reader = nullptr;
        int64_t firstRow = 0;
        int64_t count = 0;
        std::byte* to = nullptr;
        int64_t taken = 0;
        int64_t arrived = 0;
    };

    /// Some rows of a block, and their way over the bus.
    struct Slot {
        std::byte* data = nullptr;
        Block* block = nullptr; ///< null if it is free
        int64_t count = 0;
        bool isTimed = false;
        Event sent{cudaEventDisableTiming};
        DeviceTimer timer;
    };

    void work(const std::stop_token& stop, int device, std::span<Slot, 2> slots, const Stream& bus);
    /// The first block that has a piece left.
    Block* nextBlock();
    // These three are called with the lock, and let go of it while they wait.
    void fill(Slot& slot, const Stream& bus, std::unique_lock<std::mutex>& lock);
    void empty(Slot& slot, std::unique_lock<std::mutex>& lock);
    /// Returns false if the work failed, which halts all threads.
    bool attempt(std::unique_lock<std::mutex>& lock, const std::function<void()>& work);

    std::vector<Stream> buses_; ///< one for each thread
    HostPages ring_;
    std::vector<Slot> slots_;

    std::mutex mutex_;
    std::condition_variable_any workable_;
    std::condition_variable finished_;
    std::deque<Block> blocks_; ///< from the oldest that has not arrived
    int busyThreads_ = 0;
    bool halted_ = false;
    std::exception_ptr failure_;
    int64_t added_ = 0;
    int64_t pieces_ = 0;
    int64_t timedBytes_ = 0;
    Totals totals_;
    int reading_ = 0; ///< threads that wait for the file
    std::vector<std::jthread> threads_;
};

} // namespace sidelobe::gpu
