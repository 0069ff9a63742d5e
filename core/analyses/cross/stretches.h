#pragma once

#include "core/analyses/cross/cross_frames.h"
#include "core/compute/backend.h"

#include <functional>

namespace sidelobe {

/// Takes two channels whose plain Welch frames over a range are some of those wanted.
using StretchSink = std::function<void(const ChannelPair&, SampleRange, const Control&)>;

/// Lays out any frames as stretches that Welch's method can take, with the output moved by the delay. A
/// stretch lasts only for the call, and memory follows the size.
void forEachStretch(Backend& backend, const ChannelPair& pair, SampleRange range, const CrossFrames& frames,
                    const Control& control, const StretchSink& take);

/// That range alone, with `reach` predicted samples before and after it.
Channel withPredictedEnds(Backend& backend, Channel channel, SampleRange range, int64_t reach,
                          const Control& control);

} // namespace sidelobe
