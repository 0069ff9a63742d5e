#pragma once

#include "core/base/stopwatch.h"
#include "core/live/sources/sample_queue.h"

#include <optional>

namespace sidelobe {

/// Passes a device's blocks on, and works out what it has dropped between them: from its time stamps, or else
/// from how late it is by the PC's clock.
///
/// Some drop without a word, as PulseAudio does. So the blocks that follow a pause are held back until the
/// device has caught up. If it stays late, the break lies somewhere among them, and all become the gap.
class LossMeter {
public:
    LossMeter(const StreamFormat& format, SampleQueue& queue)
        : rateHz_(format.rateHz), frameBytes_(format.frameBytes()), queue_(queue) {}

    void noteOverflow() { overflowed_ = true; }
    /// The stamp is that of the block's first frame.
    void pass(std::span<const std::byte> block, std::optional<int64_t> stampNanoseconds = {}) {
        passAt(clock_.seconds(), block, stampNanoseconds);
    }
    void passAt(double nowSeconds, std::span<const std::byte> block,
                std::optional<int64_t> stampNanoseconds = {});

private:
    /// What is held back after a pause.
    struct Backlog {
        std::vector<std::byte> bytes;
        double leastLate = 0;
        double gainedAtSeconds = 0; ///< when the device last made up time
    };

    int64_t lossByStamp(int64_t frames, std::optional<int64_t> stampNanoseconds);
    void holdBack(double nowSeconds, double late, std::span<const std::byte> block);
    void lose(int64_t frames, bool counted);

    const double rateHz_;
    const int64_t frameBytes_;
    SampleQueue& queue_;
    bool overflowed_ = false;

    Stopwatch clock_;
    int64_t position_ = 0; ///< the frames so far, with those that were lost
    double firstSeconds_ = 0;
    double lastSeconds_ = 0;
    double usualLate_ = 0; ///< in frames
    std::optional<Backlog> backlog_;

    std::optional<int64_t> lastStamp_;
    int64_t lastFrames_ = 0;
    bool stampsAreExact_ = false;
};

} // namespace sidelobe
