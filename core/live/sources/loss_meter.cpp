#include "core/live/sources/loss_meter.h"

#include "core/dsp/prediction/bridge.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// A longer leap of the stamps is a clock that was set.
constexpr double longestLossSeconds = 600;
/// By which the device's clock may be slower than the PC's.
constexpr double mostDrift = 1e-3;
/// Every device holds so much. It also needs so long to find its pace, or to show that it stays late.
constexpr double pauseSeconds = 0.5;
/// By which a device that has caught up may still be late.
constexpr double jitterSeconds = 0.05;

} // namespace

int64_t LossMeter::lossByStamp(int64_t frames, std::optional<int64_t> stampNanoseconds) {
    int64_t lost = 0;
    if (stampNanoseconds && lastStamp_) {
        const double leap =
            std::round(double(*stampNanoseconds - *lastStamp_) * 1e-9 * rateHz_) - double(lastFrames_);
        // Stamps that jitter show a loss only together with an overflow.
        if (leap > 0 && leap < longestLossSeconds * rateHz_ && (overflowed_ || stampsAreExact_))
            lost = int64_t(leap);
        stampsAreExact_ = leap == 0 || (stampsAreExact_ && lost > 0);
    }
    // Some devices stamp only the first piece of each of their buffers.
    lastFrames_ = frames + (stampNanoseconds ? 0 : lastFrames_);
    lastStamp_ = stampNanoseconds ? stampNanoseconds : lastStamp_;
    return lost;
}

void LossMeter::lose(int64_t frames, bool counted) {
    const int64_t held = backlog_ ? std::ssize(backlog_->bytes) / frameBytes_ : 0;
    queue_.lose(held + frames, counted);
    position_ += frames;
    backlog_.reset();
    // So that a later stamp does not count them again.
    lastFrames_ += counted ? 0 : frames;
}

void LossMeter::holdBack(double nowSeconds, double late, std::span<const std::byte> block) {
    const double jitter = jitterSeconds * rateHz_;
    if (!backlog_)
        backlog_ = {{}, late, nowSeconds};
    backlog_->bytes.insert(backlog_->bytes.end(), block.begin(), block.end());
    if (late < backlog_->leastLate - jitter / 10 || nowSeconds - lastSeconds_ > pauseSeconds) {
        backlog_->leastLate = late;
        backlog_->gainedAtSeconds = nowSeconds;
    }
    if (late < usualLate_ + jitter) {
        queue_.put(backlog_->bytes);
        backlog_.reset();
    } else if (nowSeconds - backlog_->gainedAtSeconds > pauseSeconds) {
        lose(int64_t(std::min(late, backlog_->leastLate) - usualLate_), false);
    }
}

void LossMeter::passAt(double nowSeconds, std::span<const std::byte> block,
                       std::optional<int64_t> stampNanoseconds) {
    const int64_t frames = std::ssize(block) / frameBytes_;
    if (position_ == 0)
        firstSeconds_ = lastSeconds_ = nowSeconds;
    position_ += frames;
    const auto late = [&] { return (nowSeconds - firstSeconds_) * rateHz_ - double(position_); };
    const bool hasPace = lastSeconds_ - firstSeconds_ > pauseSeconds;
    const bool paused = hasPace && nowSeconds - lastSeconds_ > pauseSeconds + double(frames) / rateHz_;

    const int64_t counted = lossByStamp(frames, stampNanoseconds);
    const bool reported = counted > 0 || overflowed_;
    if (reported)
        lose(counted > 0 ? counted : std::max(longestHole + 1, int64_t(late() - usualLate_)), counted > 0);
    if (!reported && (backlog_ || (paused && !stampsAreExact_))) {
        holdBack(nowSeconds, late(), block);
    } else {
        queue_.put(block);
        usualLate_ = hasPace ? std::min(usualLate_ + mostDrift * double(frames), late()) : late();
    }
    lastSeconds_ = nowSeconds;
    overflowed_ = false;
}

} // namespace sidelobe
