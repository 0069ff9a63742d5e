#include "ui/format.h"

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace sidelobe::ui {
namespace {

constexpr QChar minusSign(0x2212);
constexpr QChar narrowSpace(0x202f);

QString superscript(int number) {
    const QString digits = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    QString text;
    for (const QChar digit : QString::number(number))
        text += digit == '-' ? QChar(0x207b) : digits[digit.digitValue()];
    return text;
}

QString withUnit(const QString& number, const QString& unit) {
    return unit.isEmpty() ? number : number + ' ' + unit;
}

} // namespace

ScaledUnit scaledUnit(double magnitude, const QString& unit) {
    static const QStringList siUnits{"Hz", "s", "V", "A", "W", "Pa", "N", "m", "T", "FS", "S/s", "B", "B/s"};
    static const QStringList prefixes{"f", "p", "n", "µ", "m", "", "k", "M", "G", "T"};
    magnitude = std::abs(magnitude);
    if (!std::isnormal(magnitude) || unit.startsWith("dB"))
        return {1, unit};
    const int thousands = int(std::floor(std::log10(magnitude) / 3 + 1e-12));
    // Nobody counts in kiloseconds.
    if (unit == "s" && thousands >= 0)
        return {1, unit};
    const double factor = std::pow(1000.0, thousands);
    if (siUnits.contains(unit) && thousands >= -5 && thousands <= 4)
        return {factor, prefixes[thousands + 5] + unit};
    if (thousands >= -2 && thousands <= 1)
        return {1, unit};
    return {factor, withUnit("×10" + superscript(3 * thousands), unit)};
}

int decimalsFor(double step) {
    return step > 0 ? int(std::clamp(std::ceil(-std::log10(step) - 1e-9), 0.0, 15.0)) : 0;
}

QString formatFixed(double value, int decimals) {
    if (std::isnan(value))
        return "–";
    if (std::isinf(value))
        return value < 0 ? "−∞" : "∞";
    QString text = QString::number(std::abs(value), 'f', decimals);
    const bool negative = value < 0 && text.toDouble() != 0;
    const qsizetype point = text.size() - (decimals > 0 ? decimals + 1 : 0);
    for (int digits = (decimals - 1) / 3 * 3; decimals > 4 && digits > 0; digits -= 3)
        text.insert(point + 1 + digits, narrowSpace);
    for (qsizetype at = point - 3; point > 4 && at > 0; at -= 3)
        text.insert(at, narrowSpace);
    return negative ? minusSign + text : text;
}

QString formatCount(int64_t count) {
    return formatFixed(double(count), 0);
}

QString formatSi(double value, const QString& unit, int digits) {
    if (!std::isfinite(value))
        return formatFixed(value, 0);
    // Rounding comes first, so that 999.96 Hz becomes 1 kHz.
    const double rounded = QString::number(value, 'e', digits - 1).toDouble();
    const ScaledUnit scaled = scaledUnit(rounded, unit);
    const double number = rounded / scaled.factor;
    int decimals = std::min(15, decimalsFor(std::abs(number)) + digits);
    const QString full = QString::number(number, 'f', decimals);
    for (qsizetype at = full.size() - 1; decimals > 0 && full[at] == '0'; --at)
        --decimals;
    return withUnit(formatFixed(number, decimals), scaled.name);
}

QString formatToStep(double value, const QString& unit, double step) {
    if (!std::isfinite(value))
        return formatFixed(value, 0);
    // With what rounding may add, so that 999.99 Hz becomes 1.0000 kHz.
    const double rounding = std::min(std::pow(10.0, -decimalsFor(step)), step) / 2;
    const ScaledUnit scaled = scaledUnit(std::max(std::abs(value) + rounding, step), unit);
    return withUnit(formatFixed(value / scaled.factor, decimalsFor(step / scaled.factor)), scaled.name);
}

QString formatDecibels(double decibels, const QString& unit) {
    if (std::isnan(decibels))
        return formatFixed(decibels, 0);
    // The views hold a power of zero as the least double, which is below this.
    constexpr double silenceDb = -2800;
    return withUnit(formatFixed(decibels < silenceDb ? -HUGE_VAL : decibels, 2), unit);
}

QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace sidelobe::ui
