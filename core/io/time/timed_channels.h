#pragma once

#include "core/io/support/input.h"
#include "core/io/time/time_axis.h"

#include <functional>

namespace sidelobe::io {

/// Time stamps, and what they were found to say.
struct TimeColumn {
    std::string name; ///< for messages, such as: column "Time"
    Timing timing;
    /// Called only where the stamps are uneven.
    std::function<SampleSource()> seconds;
    /// The time at which the stamps are 0.
    std::optional<StartTime> origin = StartTime();
    bool newestFirst = false;     ///< the stamps then have the other sign, so that they rise
    double resolutionSeconds = 0; ///< of the stamps as they are written; 0 if unknown
    /// A rate that the channels have already is kept, unless the stamps give one that differs by more.
    double statedRateShare = 0;
};

/// Reads the first `most` stamps, or all if there are fewer.
Timing measureTiming(const Input& input, const SampleSource& seconds, int64_t most = INT64_MAX);

/// Gives the channels their rate and their start, and puts the samples where the stamps say. A rate that they
/// have already settles what rounded stamps leave open. The messages go to `recording`.
void applyTime(Input& input, const TimeColumn& time, std::span<Channel* const> channels,
               Recording& recording);

/// Puts the samples where a count of rows that skips some numbers says.
void applyCounts(Input& input, const std::string& name, const SampleSource& counts,
                 std::span<Channel* const> channels, Recording& recording);

} // namespace sidelobe::io
