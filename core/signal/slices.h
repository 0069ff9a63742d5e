#pragma once

#include "core/signal/recording.h"

namespace sidelobe {

/// The samples that a range keeps. A source that lies in no file can only lose its end.
SampleSource sliced(SampleSource source, SampleRange range);

/// Likewise, with the start time and the overloads of that part.
Channel sliced(Channel channel, SampleRange range);

/// The parts of ordered ranges that lie within `kept`, counted from its first sample.
std::vector<SampleRange> rangesWithin(std::span<const SampleRange> ranges, SampleRange kept);

/// Those that touch `kept`, cut to it and counted from its first sample.
std::vector<Annotation> annotationsWithin(std::span<const Annotation> annotations, SampleRange kept);

/// Appends a range that starts no earlier than the last one, and joins the two if they touch.
void addRange(std::vector<SampleRange>& ranges, SampleRange range);

/// In order.
std::vector<SampleRange> gapsOf(const SampleSource& source);

/// The seconds from the first sample of `earlier` to that of `channel`, if they share a clock.
std::optional<double> startsAfter(const Channel& channel, const Channel& earlier);

} // namespace sidelobe
