#pragma once

// Channels of one file meet on its clock.

#include "core/signal/recording.h"

namespace sidelobe {

/// How many samples later than `lead` a channel of the same rate starts. Nothing unless they share a clock.
std::optional<double> samplesAfter(const Channel& channel, const Channel& lead);

/// The samples of a lead that are covered by a channel which starts `offset` of them later, to the nearest.
SampleRange coveredBy(const Channel& channel, double offset);

/// That channel at the times of those samples of the lead. Between its own samples it is interpolated, which
/// is true to 0.001 dB up to 0.488 of the rate.
Channel atTimesOf(Channel channel, double offset, SampleRange range);

/// The message for channels that share no time.
std::string noOverlapText(const Channel& one, const Channel& other);

} // namespace sidelobe
