#include "core/spectra/labels.h"

#include "core/base/round_step.h"
#include "core/base/text.h"
#include "core/spectra/decibels.h"

#include <fmt/core.h>

#include <cmath>

namespace sidelobe {

std::string channelText(const Channel& channel) {
    return (lowerCase(channel.name).starts_with("channel") ? "" : "channel ") + channel.name;
}

std::string frequencyUnit(const Channel& channel) {
    return channel.rateHz ? "Hz" : "cycles/sample";
}

std::string timeUnit(const Channel& channel) {
    return channel.rateHz ? "s" : "samples";
}

std::string levelUnit(const Channel& channel, Scale scale, bool decibels) {
    return decibels ? decibelUnit(channel, scale)
                    : levelUnit(scale, channel.unit, channel.rateHz.has_value());
}

double shownLevel(const Channel& channel, double level, Scale scale, bool decibels) {
    return decibels ? toDecibels(level, scale) - referenceDb(channel, scale) : level;
}

std::string frequencyText(double frequencyHz, const FrequencyAxis& axis, const Channel& channel) {
    const double resolved = powerOfTenBelow(axis.stepHz / 100);
    // Adding zero turns -0 into 0.
    const double rounded = std::round(frequencyHz / resolved) * resolved + 0.0;
    return quantityText(rounded, frequencyUnit(channel), 14);
}

std::string resolutionText(const Resolution& resolution, const AnalysisSettings& settings,
                           const Channel& channel) {
    return fmt::format("{}-point {}, {:.4g} % overlap{}, RBW {}", resolution.size,
                       setting("window").get(settings), 100 * settings.overlap,
                       settings.removeMean ? ", mean removed" : "",
                       quantityText(resolution.rbwHz, frequencyUnit(channel)));
}

const char* nameOf(Precision precision) {
    return precision == Precision::Single ? "single" : "double";
}

} // namespace sidelobe
