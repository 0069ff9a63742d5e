#pragma once

#include "core/signal/recording.h"

namespace sidelobe {

inline SampleRange wholeOf(const Channel& channel) {
    return {0, channel.sampleCount()};
}

/// The samples between two times, each rounded to the nearest sample. An end past the recording is its end.
/// Without a rate, times are in samples. Throws ErrorKind::Usage if no sample is left.
SampleRange rangeBetween(const Channel& channel, std::optional<double> startSeconds,
                         std::optional<double> endSeconds);

} // namespace sidelobe
