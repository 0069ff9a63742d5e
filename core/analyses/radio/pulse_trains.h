#pragma once

#include "core/analyses/result.h"

namespace sidelobe {

/// A burst in the recording's own time and frequency.
struct Event {
    Interval seconds;
    Interval bandHz;
    double peakRatio = 0; ///< to the floor
    bool brief = false;   ///< about as short as a frame, or shorter
    ResultRow row;
};

/// Replaces each event that shorter frames show as a train of pulses by those. Beats and fading leave it
/// whole, since their pauses are brief. `slackSeconds` is how far the ends of an event may be off.
std::vector<Event> partIntoPulses(std::span<const Event> events, std::span<const Event> finer,
                                  double slackSeconds);

} // namespace sidelobe
