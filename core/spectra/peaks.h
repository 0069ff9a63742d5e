#pragma once

#include "core/spectra/spectrum.h"

namespace sidelobe {

/// A tone, interpolated between bins for the window in use.
struct Peak {
    double frequencyHz = 0;
    double level = 0;     ///< linear, on the spectrum's scale: what a bin at that very frequency would read
    double amplitude = 0; ///< the tone's peak value in the channel's unit, whatever the scale
    int64_t bin = 0;      ///< the highest bin under it
};

/// Up to `count` peaks, strongest first. Sidelobes, the ripple of noise and a real signal's DC are not peaks.
std::vector<Peak> findPeaks(const Spectrum& spectrum, int64_t count);

/// The tone that explains the levels about `bin`, which should be a local maximum.
Peak interpolatePeak(const Spectrum& spectrum, int64_t bin);

} // namespace sidelobe
