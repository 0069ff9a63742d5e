#pragma once

// Which of a container's vectors are time, and what they make of the others.

#include "core/io/arrays/settings_index.h"
#include "core/io/time/timed_channels.h"

namespace sidelobe::io {

inline constexpr std::string_view timeUnitKeys =
    "horizontalunits xunit xunits timeunit timeunits wfxunitstring";

/// `unit` is the signal's own, and `index` its place among all.
bool isTimeOfOthers(const Input& input, const Signal& signal, const std::string& unit, size_t index);

/// Where nothing gives a rate, a vector that rises steadily may be time under another name.
void warnOfSteadyRise(const Input& input, const std::vector<Signal>& series, Recording& recording);

/// The time of the same length in the same array, or else in the nearest group. It runs along the same
/// dimension, if both have one.
const Signal* timeFor(const Signal& signal, const std::vector<const Signal*>& times);

TimeColumn measureTime(Input& input, const SettingsIndex& settings, const Signal& signal,
                       Recording& recording);

/// Places the channels by the stamps, unless their stated rate is far from those.
void applyStamps(Input& input, const TimeColumn& time, const std::vector<Channel*>& channels,
                 Recording& recording);

} // namespace sidelobe::io
