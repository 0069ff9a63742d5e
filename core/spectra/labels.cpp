#include "core/spectra/labels.h"

#include "core/base/text.h"
#include "core/spectra/decibels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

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

std::string quantityText(double value, const std::string& unit, int digits) {
    static constexpr std::array prefixes{"p", "n", "µ", "m", "", "k", "M", "G", "T"};
    constexpr int plain = 4;
    if (unit == "samples")
        return fmt::format("{:.0f} samples", value);
    const bool prefixed = unit == "Hz" || unit == "s" || unit.ends_with("/s");
    if (!prefixed || value == 0 || !std::isfinite(value))
        return fmt::format("{:.{}g} {}", value, digits, unit);
    // Rounding comes first, or 999.99 would print as 1000 rather than 1 k.
    const double rounded = std::abs(value) * (1 + 0.5 * std::pow(10.0, -digits));
    const int power = std::clamp(int(std::floor(std::log10(rounded) / 3)), -plain, unit == "s" ? 0 : plain);
    const double scaled = value / std::pow(1000.0, power);
    const int wholeDigits = int(std::log10(std::abs(scaled) + 0.5)) + 1;
    return fmt::format("{:.{}g} {}{}", scaled, std::max(digits, wholeDigits), prefixes[plain + power], unit);
}

std::string frequencyText(double frequencyHz, const FrequencyAxis& axis, const Channel& channel) {
    const double resolved = std::pow(10.0, std::floor(std::log10(axis.stepHz / 100)));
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
