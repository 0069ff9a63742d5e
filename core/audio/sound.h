#pragma once

#include "core/base/interval.h"
#include "core/compute/control.h"
#include "core/spectra/selection.h"

#include <span>

namespace sidelobe {

enum class Listening {
    Direct,   ///< real samples as they are; of complex ones a band, with its low edge moved to 0 Hz
    Am,       ///< the envelope of a band
    Fm,       ///< the frequency within a band
    Stretched ///< everything, at the speed that puts it within hearing
};

/// How a selection becomes sound. Frequencies are those after the change of speed.
struct SoundPlan {
    Channel channel;
    SampleRange range;
    Listening listening = Listening::Direct;
    double rateHz = 0;  ///< at which the samples are played
    bool tuned = false; ///< whether only `bandHz` is heard
    Interval bandHz;    ///< counted from the channel's centre frequency

    double speed() const { return rateHz / channel.rateOrOne(); }
};

/// `wantedHz` is narrowed about its middle to what can be heard. A selection is stretched unasked if it has
/// no rate, or is too slow or too short to be heard.
SoundPlan planSound(const Channel& channel, SampleRange range, Listening listening, Interval wantedHz);

/// Hands over mono blocks at `outputHz`, within -1 to 1. Audio keeps its level. Anything else loses its
/// offset, and is scaled so that its greatest peak so far is at half of full scale.
void renderSound(const SoundPlan& plan, double outputHz,
                 const std::function<void(std::span<const float>)>& take, const Control& control = {});

} // namespace sidelobe
