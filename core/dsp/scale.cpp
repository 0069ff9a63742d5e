#include "core/dsp/scale.h"

namespace sidelobe {

PowerScale powerScale(Scale scale, const WindowSums& window, double rateHz, bool complex) {
    const double base = isDensity(scale) ? 1 / (rateHz * window.sumOfSquares) : 1 / (window.sum * window.sum);
    if (complex)
        return {base, base};
    // A real sine puts half its amplitude in its own bin and half in the mirror image.
    return {(scale == Scale::Amplitude ? 4 : 2) * base, base};
}

double fullScaleDecibels(double fullScale, Scale scale, bool complex) {
    const bool meanSquareOfSine = !complex && scale != Scale::Amplitude;
    return 20 * std::log10(fullScale) - (meanSquareOfSine ? 10 * std::log10(2.0) : 0);
}

std::string levelUnit(Scale scale, const std::string& unit, bool hasRate) {
    const std::string plain = unit.empty() ? "unit" : unit;
    const bool compound = plain.find_first_of("/ ^*") != std::string::npos || plain.ends_with("²");
    const std::string grouped = compound ? "(" + plain + ")" : plain;
    const std::string bandwidth = hasRate ? "Hz" : "(cycle/sample)";
    switch (scale) {
    case Scale::Density: return grouped + "²/" + bandwidth;
    case Scale::Power: return grouped + "²";
    case Scale::Amplitude: return plain + " peak";
    case Scale::Rms: return plain + " rms";
    default: return grouped + "/√" + bandwidth;
    }
}

} // namespace sidelobe
