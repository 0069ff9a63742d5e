#pragma once

#include "core/compute/control.h"
#include "gpu/cuda/handles.h"
#include "gpu/cuda/row_reader.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace sidelobe::gpu {

/// Carries rows from a file to the device, in their stored encoding, through a ring of pinned slots.
/// The reader threads share each block in small pieces, and whoever reads the last sends it as one large
/// copy, because a call to the driver costs as much as a megabyte on the bus.
class Uploader {
public:
    explicit Uploader(int device);

    static constexpr size_t slotCount = 12;
    static constexpr int64_t mostBlockBytes = 8 << 20;
    static constexpr int64_t mostRowBytes = 128 << 10;

    /// Queues a block of rows. The reader must last until they are waited for or drained.
    void add(const RowReader& reader, SampleRange rows, std::byte* to);
    /// A mark behind all blocks that are queued so far.
    int64_t mark() const { return added_; }
    /// Waits until the blocks before `mark` are on the bus, and holds `stream` back until they have arrived.
    void waitFor(int64_t mark, const Stream& stream, const Control& control, double progress);

    struct Totals {
        int64_t bytes = 0;
        double readSeconds = 0; ///< the mean of the threads
        double busSeconds = 0;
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
        int64_t read = 0;
        bool sent = false;
    };

    struct Slot {
        std::byte* data = nullptr;
        DeviceTimer copy;
        std::mutex mutex; ///< for the timer
    };

    void work(const std::stop_token& stop, int device);
    /// The first block that has a piece left and whose slot is no longer being filled.
    Block* nextBlock();
    double readPiece(const Block& block, int64_t offset, int64_t count, std::span<std::byte> buffer);
    void send(const Block& block);
    Slot& slotOf(const Block& block) { return slots_[block.index % slots_.size()]; }

    Stream bus_;
    Event arrived_{cudaEventDisableTiming};
    PinnedMemory ring_;
    std::vector<Slot> slots_;
    std::mutex busMutex_;

    std::mutex mutex_;
    std::condition_variable_any workable_;
    std::condition_variable finished_;
    std::deque<Block> blocks_; ///< from the oldest that is not sent
    int busyThreads_ = 0;
    bool halted_ = false;
    std::exception_ptr failure_;
    int64_t added_ = 0;
    int64_t pieces_ = 0;
    Totals totals_;
    std::atomic<int> reading_ = 0;
    std::vector<std::jthread> threads_;
};

} // namespace sidelobe::gpu
