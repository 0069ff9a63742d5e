#pragma once

#include "core/base/stopwatch.h"
#include "core/live/sources/sample_queue.h"

#include <optional>

namespace sidelobe {

/// Works out how many frames a device has dropped: from its time stamps, or else from how late it is by the
/// PC's clock once it reports an overflow.
class LossMeter {
public:
    explicit LossMeter(double rateHz) : rateHz_(rateHz) {}

    void noteOverflow() { overflowed_ = true; }
    /// Tells the queue what is missing before a block. The stamp is that of its first frame.
    void noteBlock(int64_t frames, std::optional<int64_t> stampNanoseconds, SampleQueue& queue);

private:
    double rateHz_;
    bool overflowed_ = false;
    Stopwatch clock_;
    int64_t position_ = 0;            ///< the frames so far, with those that were lost
    std::optional<double> leastLate_; ///< in frames
    std::optional<int64_t> lastStamp_;
    int64_t lastFrames_ = 0;
    bool stampsAreExact_ = false;
};

} // namespace sidelobe
