#include "core/base/si.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sidelobe {
namespace {

using namespace std::literals;

constexpr std::array timingUnits{"Hz"sv, "s"sv, "S/s"sv, "B/s"sv, "Hz/s"sv};
constexpr std::array otherUnits{"V"sv, "A"sv, "W"sv, "Pa"sv, "N"sv, "m"sv, "T"sv, "FS"sv, "B"sv};
constexpr std::array prefixes{"f", "p", "n", "µ", "m", "", "k", "M", "G", "T"};
constexpr int leastThousands = -5;
constexpr int mostThousands = 4;
constexpr const char* narrowSpace = "\u202f";

bool isTiming(const std::string& unit) {
    return std::ranges::count(timingUnits, unit) > 0;
}

std::string withUnit(const std::string& number, const std::string& unit) {
    return unit.empty() ? number : number + ' ' + unit;
}

/// Rounding comes before the choice of a prefix, so that 999.96 Hz becomes 1 kHz.
double rounded(double value, int digits) {
    return parseNumber(fmt::format("{:.{}e}", value, digits - 1)).value_or(value);
}

} // namespace

std::string quantityText(double value, const std::string& unit, int digits) {
    if (unit == "samples")
        return fmt::format("{:.0f} samples", value);
    if (!isTiming(unit) || !std::isnormal(value))
        return fmt::format("{:.{}g} {}", value, digits, unit);
    const double magnitude = std::clamp(std::abs(rounded(value, digits)), std::pow(1000.0, leastThousands),
                                        std::pow(1000.0, mostThousands));
    const ScaledUnit scaled = scaledUnit(magnitude, unit);
    const double number = value / scaled.factor;
    const int wholeDigits = int(std::log10(std::abs(number) + 0.5)) + 1;
    return fmt::format("{:.{}g} {}", number, std::max(digits, wholeDigits), scaled.name);
}

ScaledUnit scaledUnit(double magnitude, const std::string& unit) {
    magnitude = std::abs(magnitude);
    if (!std::isnormal(magnitude) || unit.starts_with("dB"))
        return {1, unit};
    const int thousands = int(std::floor(std::log10(magnitude) / 3 + 1e-12));
    // Nobody counts in kiloseconds.
    if (unit == "s" && thousands >= 0)
        return {1, unit};
    const double factor = std::pow(1000.0, thousands);
    const bool takesPrefix = isTiming(unit) || std::ranges::count(otherUnits, unit) > 0;
    if (takesPrefix && thousands >= leastThousands && thousands <= mostThousands)
        return {factor, prefixes.at(thousands - leastThousands) + unit};
    if (thousands >= -2 && thousands <= 1)
        return {1, unit};
    return {factor, withUnit("×" + typesetPowerOfTen(3 * thousands), unit)};
}

int decimalsFor(double step) {
    return step > 0 ? int(std::clamp(std::ceil(-std::log10(step) - 1e-9), 0.0, 15.0)) : 0;
}

std::string typesetFixed(double value, int decimals) {
    if (std::isnan(value))
        return "–";
    if (std::isinf(value))
        return value < 0 ? "−∞" : "∞";
    std::string text = fmt::format("{:.{}f}", std::abs(value), decimals);
    const bool negative = value < 0 && text.find_first_not_of("0.") != std::string::npos;
    const ptrdiff_t point = std::ssize(text) - (decimals > 0 ? decimals + 1 : 0);
    for (int digits = (decimals - 1) / 3 * 3; decimals > 4 && digits > 0; digits -= 3)
        text.insert(point + 1 + digits, narrowSpace);
    for (ptrdiff_t at = point - 3; point > 4 && at > 0; at -= 3)
        text.insert(at, narrowSpace);
    return negative ? "−" + text : text;
}

std::string typesetQuantity(double value, const std::string& unit, int digits) {
    if (!std::isfinite(value))
        return typesetFixed(value, 0);
    const double shown = rounded(value, digits);
    const ScaledUnit scaled = scaledUnit(shown, unit);
    const double number = shown / scaled.factor;
    int decimals = std::min(15, decimalsFor(std::abs(number)) + digits);
    const std::string full = fmt::format("{:.{}f}", number, decimals);
    for (size_t at = full.size() - 1; decimals > 0 && full[at] == '0'; --at)
        --decimals;
    return withUnit(typesetFixed(number, decimals), scaled.name);
}

std::string typesetToStep(double value, const std::string& unit, double step) {
    if (!std::isfinite(value))
        return typesetFixed(value, 0);
    // With what rounding may add, so that 999.99 Hz becomes 1.0000 kHz.
    const double rounding = std::min(std::pow(10.0, -decimalsFor(step)), step) / 2;
    const ScaledUnit scaled = scaledUnit(std::max(std::abs(value) + rounding, step), unit);
    return withUnit(typesetFixed(value / scaled.factor, decimalsFor(step / scaled.factor)), scaled.name);
}

std::string typesetPowerOfTen(int exponent) {
    static constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = "10";
    for (const char digit : std::to_string(exponent))
        text += digit == '-' ? "⁻" : raised.at(digit - '0');
    return text;
}

} // namespace sidelobe
