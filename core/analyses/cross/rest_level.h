#pragma once

// What a channel does apart from a hit and its response. Values have `parts` numbers for each sample.

#include <cstdint>
#include <span>

namespace sidelobe {

/// The slope at the end if that is drift, or else 0. Drift has the same slope from before the hit to there,
/// which a slow decay or ringing has not.
double driftIn(double slopeAtEnd, double slopeFromStart);

/// Takes out the offset and the drift. The first `lead` samples lie before the hit, and tell the offset
/// better than the last if the response is cut off.
void removeBaseline(std::span<double> values, int parts, int64_t lead, bool cutOff);

/// Makes 0 of all that lies away from the pulses, which rise out of the noise and hum.
void keepPulses(std::span<double> values, int parts);

} // namespace sidelobe
