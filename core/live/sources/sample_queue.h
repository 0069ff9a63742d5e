#pragma once

#include "core/live/stream_format.h"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace sidelobe {

/// Carries whole frames from a source to the thread that writes them. It is a ring of two halves: the source
/// fills one while the other goes to the disk. So only as much memory is touched as the longest wait needed.
class SampleQueue {
public:
    struct Batch {
        std::vector<FrameRun> runs;
        int64_t lostAfter = 0; ///< frames that no run has followed yet, and that the next one will name too
        bool ended = false;
        std::string failure;
        std::string warning;
    };

    SampleQueue(int64_t frameBytes, size_t halfBytes);

    /// Never waits. Frames that find no room are lost.
    void put(std::span<const std::byte> frames);
    /// Waits for room, unless the queue is closed.
    void putWaiting(std::span<const std::byte> frames);
    /// Notes that the device dropped frames. `counted` is false if their number is an estimate.
    void lose(int64_t frames, bool counted);
    void warn(const std::string& warning);
    void end(const std::string& failure);

    /// All that has come, which lasts until the next call. It waits that long for any.
    Batch take(std::chrono::milliseconds patience);
    void close();
    /// When the first frame was taken, if it was the start of a block that had just been completed.
    std::chrono::system_clock::time_point firstFrameTime(double rateHz) const;
    bool lossIsEstimated() const;

private:
    void append(std::span<const std::byte> frames);

    const int64_t frameBytes_;
    const size_t halfBytes_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::unique_ptr<std::byte[]> filling_;
    std::unique_ptr<std::byte[]> taken_;
    size_t filledBytes_ = 0;
    Batch batch_;
    bool closed_ = false;
    bool estimated_ = false;
    std::chrono::system_clock::time_point made_ = std::chrono::system_clock::now();
    std::chrono::system_clock::time_point firstArrival_;
    int64_t firstFrames_ = 0;
};

} // namespace sidelobe
