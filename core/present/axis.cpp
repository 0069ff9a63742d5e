#include "core/present/axis.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sidelobe {

bool Extremes::add(double value) {
    const double place = logarithmic ? std::log10(value) : value;
    if (!std::isfinite(place))
        return false;
    low = std::min(low, place);
    high = std::max(high, place);
    return true;
}

void Extremes::widen(double share) {
    const double margin = low < high ? (high - low) * share : 0;
    low -= margin;
    high += margin;
}

Axis::Axis(PlotAxis meaning, Extremes range, double lowPixel, double highPixel)
    : meaning_(std::move(meaning)), range_(range), lowPixel_(lowPixel), highPixel_(highPixel) {
    if (range_.low > range_.high)
        range_.low = range_.high = 0;
    // A constant would otherwise be drawn as its own rounding.
    const double size = std::max(std::abs(range_.low), std::abs(range_.high));
    if (range_.high - range_.low <= 1e-9 * size) {
        range_.low -= size > 0 ? size / 100 : 1;
        range_.high += size > 0 ? size / 100 : 1;
    }
    if ((meaning_.unit == "Hz" || meaning_.unit == "s") && !range_.logarithmic && size > 0)
        thousands_ =
            int(std::clamp(std::floor(std::log10(size) / 3), -3.0, meaning_.unit == "s" ? 0.0 : 3.0));
}

double Axis::pixel(double value) const {
    const double place = range_.logarithmic ? std::log10(value) : value;
    return lowPixel_ + (place - range_.low) / (range_.high - range_.low) * (highPixel_ - lowPixel_);
}

double Axis::clampedPixel(double value) const {
    return std::clamp(pixel(value), std::min(lowPixel_, highPixel_), std::max(lowPixel_, highPixel_));
}

std::vector<Tick> Axis::ticks(int count) const {
    std::vector<Tick> ticks;
    const double low = range_.logarithmic ? std::pow(10, range_.low) : range_.low;
    const double high = range_.logarithmic ? std::pow(10, range_.high) : range_.high;
    const auto add = [&](double value) {
        if (value >= low && value <= high)
            ticks.push_back({pixel(value), fmt::format("{:.10g}", value / std::pow(1000, thousands_) + 0.0)});
    };
    if (range_.logarithmic && range_.high - range_.low > 1) {
        const auto decadesApart = int(std::ceil((range_.high - range_.low) / count));
        for (auto decade = int(std::floor(range_.low)); decade <= range_.high; decade += decadesApart)
            for (const double factor : {1, 2, 5})
                if (factor == 1 || 2 * (range_.high - range_.low) < count)
                    add(factor * std::pow(10, decade));
        return ticks;
    }
    const double decade = std::pow(10, std::floor(std::log10((high - low) / count)));
    const double wanted = (high - low) / count / decade;
    const double step = decade * (wanted > 5 ? 10 : wanted > 2 ? 5 : wanted > 1 ? 2 : 1);
    for (int index = 0; index <= count + 1; ++index)
        add((std::floor(low / step) + index) * step);
    return ticks;
}

std::string Axis::title() const {
    static constexpr std::array prefixes{"n", "µ", "m", "", "k", "M", "G"};
    if (meaning_.unit.empty())
        return meaning_.label;
    return fmt::format("{} ({}{})", meaning_.label, prefixes.at(thousands_ + 3), meaning_.unit);
}

} // namespace sidelobe
