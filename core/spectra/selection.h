#pragma once

#include "core/base/given.h"
#include "core/signal/recording.h"

namespace sidelobe {

inline SampleRange wholeOf(const Channel& channel) {
    return {0, channel.sampleCount()};
}

/// The samples between two times, each rounded to the nearest sample. An end past the recording is its end.
/// Without a rate, times are in samples. Throws ErrorKind::Usage if no sample is left.
SampleRange rangeBetween(const Channel& channel, std::optional<double> startSeconds,
                         std::optional<double> endSeconds);

/// The times that the user has selected, in seconds from a channel's first sample.
struct Selection {
    std::optional<double> startSeconds;
    std::optional<double> endSeconds;

    /// It is empty only for the whole of a channel that has no samples.
    SampleRange rangeOf(const Channel& channel) const {
        return startSeconds || endSeconds ? rangeBetween(channel, startSeconds, endSeconds)
                                          : wholeOf(channel);
    }
    bool operator==(const Selection&) const = default;
};

/// `start` and `end`.
ParameterList selectionParameters();

/// `selection`, changed by those that are given.
Selection selectionFrom(const Given& given, Selection selection = {});

Selection selectionOf(const Channel& channel, SampleRange range);

} // namespace sidelobe
