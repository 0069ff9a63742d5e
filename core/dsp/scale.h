#pragma once

#include "core/dsp/window.h"

#include <cmath>
#include <string>

namespace sidelobe {

enum class Scale { Density, Power, Amplitude, Rms, Asd };

/// Whether a level is the root of the scaled power that the back ends pool.
constexpr bool isRoot(Scale scale) {
    return scale != Scale::Density && scale != Scale::Power;
}

constexpr bool isDensity(Scale scale) {
    return scale == Scale::Density || scale == Scale::Asd;
}

/// What |FFT|^2 is multiplied by to give a scale's level, or its square if isRoot.
struct PowerScale {
    double inner = 1;
    double edge = 1; ///< for the DC and Nyquist bins of a real signal
};

PowerScale powerScale(Scale scale, const WindowSums& window, double rateHz, bool complex);

/// Relative to one unit. Zero gives minus infinity.
inline double toDecibels(double level, Scale scale) {
    return (isRoot(scale) ? 20 : 10) * std::log10(level);
}

/// What to take from toDecibels() so that a full-scale sine or complex tone is 0 dBFS.
double fullScaleDecibels(double fullScale, Scale scale, bool complex);

/// The unit of a level, such as "V²/Hz", for samples in `unit`.
std::string levelUnit(Scale scale, const std::string& unit, bool hasRate);

} // namespace sidelobe
