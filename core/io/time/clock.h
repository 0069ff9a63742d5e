#pragma once

// Start times as readers make them. openRecording names their clock.

#include "core/signal/recording.h"

namespace sidelobe::io {

/// Nothing if that is no time, as in a damaged header.
std::optional<StartTime> startAt(double seconds);

/// From seconds since 1970.
std::optional<StartTime> dateAt(int64_t wholeSeconds, double seconds = 0);

/// A count of units, to its last digit. It is a date if it fits one that counts from 1970.
std::optional<StartTime> startAtCount(int64_t count, double secondsPerUnit);

std::optional<StartTime> later(std::optional<StartTime> start, double seconds);

/// Of a date with its year first, such as 2024-03-05T10:00:00.25Z.
std::optional<StartTime> parseDateTime(std::string_view text);

/// In UTC, as ISO 8601 has it, to the nanosecond.
std::string dateTimeText(const StartTime& date);

/// For people: a date, or such as "-10 µs".
std::string startText(const StartTime& start);

} // namespace sidelobe::io
