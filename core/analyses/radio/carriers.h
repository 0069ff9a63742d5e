#pragma once

#include "core/analyses/radio/noise_floor.h"

namespace sidelobe {

/// A tone or a modulated signal that is there all the time.
struct Carrier {
    Interval bins; ///< bin n reaches from n - 0.5 to n + 0.5
    double peakHz = 0;
    double power = 0;     ///< the sum over its bins, without the noise
    double peakRatio = 0; ///< of its highest bin to the noise beside it
};

/// Those that stand 10 dB or more over the noise beside them, by rising frequency. DC is none.
std::vector<Carrier> findCarriers(const FrameSample& sample, const NoiseFloor& floor);

} // namespace sidelobe
