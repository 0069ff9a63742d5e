#pragma once

#include "core/analyses/measuring.h"

namespace sidelobe {

/// A band of the channel, as a complex channel whose 0 Hz lies at `channel.offsetHz()` of the recording.
struct Baseband {
    /// Any back end and a BlockReader can read it. A tone of amplitude A has the magnitude A, and sample n
    /// lies at the time of the recording's sample n * decimation.
    Channel channel;
    SampleRange range;     ///< what the selection covers of it
    double decimation = 1; ///< a whole number
    Interval bandHz;       ///< within which it is flat

    double rateHz() const { return channel.rateOrOne(); }
};

/// The channel with its holes bridged, since a filter would spread each missing sample over its whole length.
/// It warns of what is missing, with the doubt that this calls for.
Channel bridgedChannel(Measuring& measuring, const Missing& missing);

/// The band of a bridged channel, at the lowest rate that is at least 1.25 times its width. What lies an
/// eighth of its width outside it is 90 dB down. A channel without a rate counts as one of 1 Hz.
Baseband basebandOf(Measuring& measuring, const Channel& bridged, Interval bandHz);

/// The same of the channel that is measured, which it bridges first.
Baseband basebandOf(Measuring& measuring, Interval bandHz);

} // namespace sidelobe
