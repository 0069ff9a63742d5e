#include "core/present/ticks.h"

#include "core/base/round_step.h"
#include "core/base/si.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr int mostLabels = 50;
/// A tick has at most six digits.
constexpr double mostUnitsOfLastDigit = 1e6;

/// A step that rounding has left just under a power of ten counts as that power.
double decadeOf(double step) {
    return powerOfTenBelow(step * (1 + 1e-9));
}

ScaledUnit unitFor(double largest, const std::string& unit) {
    // From 0.2 to 2000, numbers read best with no prefix at all.
    if (largest >= 0.2 && largest < 2000)
        return {1, unit};
    if (!unit.starts_with("dB"))
        return scaledUnit(largest / 2, unit);
    const ScaledUnit power = scaledUnit(largest / 2, "");
    return {power.factor, std::string(trimmed(power.name + ' ' + unit))};
}

AxisTicks evenTicks(const std::string& unit, Interval range, double labels) {
    double step = roundStep(range.size() / labels);
    // One label alone gives no scale.
    if (std::floor(range.high / step) - std::ceil(range.low / step) < 1)
        step = roundStep(step / 2.6);
    const auto isTooLong = [&](double tried) {
        return std::max(-range.low, range.high) > mostUnitsOfLastDigit * decadeOf(tried);
    };
    // Fewer ticks are easier to read than an offset.
    if (const double wider = 10 * decadeOf(step);
        isTooLong(step) && !isTooLong(wider) && range.size() > 3 * wider)
        step = wider;
    double offset = 0;
    if (isTooLong(step)) {
        const double grain = std::pow(10.0, std::ceil(std::log10(range.size())) + 1);
        offset = std::round(range.center() / grain) * grain;
    }
    const ScaledUnit scaled = unitFor(std::max(offset - range.low, range.high - offset), unit);
    AxisTicks result{.unit = scaled.name, .hasOffset = offset != 0};
    if (result.hasOffset)
        result.unit = trimmed(scaled.name + " from " + typesetQuantity(offset, unit, 13));
    const double first = std::ceil((range.low - offset) / step - 1e-9);
    const double last = std::floor((range.high - offset) / step + 1e-9);
    for (int index = 0; index <= std::min<double>(last - first, 2 * mostLabels); ++index) {
        const double fromOffset = (first + index) * step;
        result.ticks.push_back({std::clamp(offset + fromOffset, range.low, range.high),
                                typesetFixed(fromOffset / scaled.factor, decimalsFor(step / scaled.factor))});
    }
    return result;
}

AxisTicks decadeTicks(const std::string& unit, Interval range, double labels, bool horizontal) {
    const bool prefixed = unit == "Hz" || unit == "s" || unit == "S/s";
    const auto textOf = [&](int multiple, int power) {
        const double value = multiple * std::pow(10.0, power);
        if (const std::string text = typesetQuantity(value, unit); prefixed)
            return std::string(trimmed(text.substr(0, text.size() - unit.size())));
        if (range.low >= 1e-4 && range.high < 1e6)
            return typesetQuantity(value, "");
        return (multiple > 1 ? fmt::format("{}×", multiple) : "") + typesetPowerOfTen(power);
    };
    const double lowPower = std::log10(range.low);
    const double highPower = std::log10(range.high);
    const double labelsPerDecade = labels / (highPower - lowPower);
    const int stride = std::max(1, int(std::ceil(0.75 / labelsPerDecade)));
    AxisTicks result{.unit = unit};
    for (int power = stride * int(std::floor(lowPower / stride)); power <= highPower + 1; power += stride)
        for (const int multiple : {1, 2, 5})
            if (const double value = multiple * std::pow(10.0, power);
                range.contains(value) && (multiple == 1 || labelsPerDecade >= (horizontal ? 2 : 2.4)))
                result.ticks.push_back({value, textOf(multiple, power)});
    return result;
}

AxisTicks binaryTicks(const std::string& unit, Interval range, double labels) {
    const double highPower = std::min(std::log2(range.high), 62.0);
    const int stride = std::max(1, int(std::ceil(0.75 * (highPower - std::log2(range.low)) / labels)));
    AxisTicks result{.unit = unit};
    for (int power = 0; power <= highPower; power += stride) {
        const int shift = std::min(power / 10, 2) * 10;
        if (const double value = std::exp2(power); value >= range.low)
            result.ticks.push_back({value, fmt::format("{}{}", int64_t(1) << (power - shift),
                                                       shift == 0    ? ""
                                                       : shift == 10 ? " Ki"
                                                                     : " Mi")});
    }
    return result;
}

} // namespace

AxisTicks chooseTicks(const PlotAxis& axis, Interval range, double pixels, bool horizontal) {
    const double labels = std::clamp<double>(pixels / (horizontal ? 76 : 19), 3, mostLabels);
    const bool logarithmic = axis.logarithmic && range.low > 0;
    AxisTicks result{.unit = axis.unit};
    if (range.size() > 0 && std::isnormal(range.size() / mostLabels)) {
        if (logarithmic && axis.powersOfTwo)
            result = binaryTicks(axis.unit, range, labels);
        else if (logarithmic && range.high > 8 * range.low)
            result = decadeTicks(axis.unit, range, labels, horizontal);
        else
            result = evenTicks(axis.unit, range, labels);
    }
    // On a very low axis, the labels would run into each other.
    if (!horizontal && result.ticks.size() > 3 && pixels < 12 * double(result.ticks.size() - 1))
        for (size_t index = 1; index < result.ticks.size(); ++index)
            result.ticks.erase(result.ticks.begin() + ptrdiff_t(index));
    result.title = axis.label.empty() || result.unit.empty() ? axis.label + result.unit
                                                             : axis.label + " (" + result.unit + ")";
    return result;
}

} // namespace sidelobe
