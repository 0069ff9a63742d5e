#pragma once

#include "core/io/support/input.h"
#include "core/io/support/time_axis.h"

namespace sidelobe::io {

/// Time stamps, and what they were found to say.
struct TimeColumn {
    std::string name; ///< for messages, such as: column "Time"
    Timing timing;
    SampleSource seconds;         ///< needed only with --resample
    double resolutionSeconds = 0; ///< of the stamps as they are written; 0 if unknown
};

/// Reads the first `most` stamps, or all if there are fewer.
Timing measureTiming(const Input& input, const SampleSource& seconds, int64_t most = INT64_MAX);

/// Gives the channels their rate, and reports jitter and gaps. A rate that they have already settles what
/// rounded stamps leave open. With --resample, replaces uneven samples with even ones. The messages go to
/// `recording`.
void applyTime(Input& input, const TimeColumn& time, std::span<Channel* const> channels,
               Recording& recording);

} // namespace sidelobe::io
