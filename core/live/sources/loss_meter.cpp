#include "core/live/sources/loss_meter.h"

#include "core/dsp/prediction/bridge.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// A longer leap of the stamps is a clock that was set, since a device that is silent for so long has failed.
constexpr double longestLossSeconds = 60;
/// By which the device's clock may be slower than the PC's.
constexpr double mostDrift = 1e-3;

} // namespace

void LossMeter::noteBlock(int64_t frames, std::optional<int64_t> stampNanoseconds, SampleQueue& queue) {
    int64_t lost = 0;
    if (stampNanoseconds && lastStamp_) {
        const double leap =
            std::round(double(*stampNanoseconds - *lastStamp_) * 1e-9 * rateHz_) - double(lastFrames_);
        // Stamps that jitter show a loss only together with an overflow.
        if (leap > 0 && leap < longestLossSeconds * rateHz_ && (overflowed_ || stampsAreExact_))
            lost = int64_t(leap);
        stampsAreExact_ = leap == 0 || (stampsAreExact_ && lost > 0);
    }
    const bool counted = lost > 0;
    const double late = clock_.seconds() * rateHz_ - double(position_ + frames);
    if (overflowed_ && !counted)
        lost = std::max(longestHole + 1, int64_t(late - leastLate_.value_or(late)));
    if (lost > 0)
        queue.lose(lost, counted);
    leastLate_ = std::min(leastLate_.value_or(late) + mostDrift * double(frames), late - double(lost));
    position_ += lost + frames;
    lastStamp_ = stampNanoseconds;
    lastFrames_ = frames;
    overflowed_ = false;
}

} // namespace sidelobe
