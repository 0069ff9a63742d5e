#include "core/present/drawing/probe.h"

#include "core/base/si.h"
#include "core/present/drawing/lettering.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::drawing {
namespace {

/// With the digits that show a tenth of a step.
std::string placeText(double place, double step, const PlotAxis& axis) {
    const double digits = step > 0 ? std::ceil(std::log10(std::abs(place) / step)) + 2 : 9;
    return typesetQuantity(place, axis.unit, int(std::clamp(digits, 4.0, 14.0)));
}

std::string valueText(double value, const PlotAxis& axis, Interval range) {
    if ((axis.unit.starts_with("dB") || axis.unit == "°") && range.size() > 0.5 && !std::isnan(value))
        return typesetFixed(value, 2) + ' ' + axis.unit;
    return typesetQuantity(value, axis.unit, 5);
}

/// Of a trace that has values.
size_t nearestIndex(const PlotTrace& trace, double x) {
    const size_t above = std::lower_bound(trace.x.begin(), trace.x.end() - 1, x) - trace.x.begin();
    return above > 0 && x - trace.x[above - 1] < trace.x[above] - x ? above - 1 : above;
}

bool hasValues(const PlotTrace& trace) {
    return !trace.x.empty() && trace.x.size() <= trace.y.size();
}

Probe probeOf(const PlotPane& pane, const PaneMap& map, size_t traceIndex, size_t at) {
    const PlotTrace& trace = pane.traces[traceIndex];
    const double step = (trace.x[std::min(at + 1, trace.x.size() - 1)] - trace.x[at > 0 ? at - 1 : 0]) / 2;
    return {trace.x[at], trace.y[at], pane.traces.size() > 1 ? trace.name : "",
            placeText(trace.x[at], std::min(step, map.x.range.size() / 100), pane.x),
            valueText(trace.y[at], pane.y, map.y.range)};
}

std::optional<Probe> cellAt(const PlotPane& pane, double x, double y) {
    const PlotImage& image = *pane.image;
    const double width = (image.right - image.left) / double(image.columns);
    const double height = (image.top - image.bottom) / double(image.rows);
    const double column = std::floor((x - image.left) / width);
    const double row = std::floor((y - image.bottom) / height);
    const double index = column * double(image.rows) + row;
    const bool inside =
        column >= 0 && row >= 0 && row < double(image.rows) && index < double(image.values.size());
    if (!inside)
        return std::nullopt;
    Probe probe{image.left + (column + 0.5) * width, image.bottom + (row + 0.5) * height};
    probe.place = placeText(probe.x, width, pane.x) + "   " + placeText(probe.y, height, pane.y);
    probe.value = valueText(image.values[size_t(index)], image.colourBar, {0, 1});
    return probe;
}

} // namespace

std::optional<Probe> probeNear(const PlotPane& pane, const PaneMap& map, Point point) {
    if (pane.image)
        return cellAt(pane, map.x.value(point.x), map.y.value(point.y));
    // A peak that is narrower than a pixel can be pointed at.
    constexpr double reach = 2;
    std::optional<std::pair<size_t, size_t>> nearest;
    double leastDistance = HUGE_VAL;
    for (size_t index = 0; index < pane.traces.size(); ++index) {
        const PlotTrace& trace = pane.traces[index];
        if (!hasValues(trace))
            continue;
        const size_t last = nearestIndex(trace, map.x.value(point.x + reach));
        for (size_t at = nearestIndex(trace, map.x.value(point.x - reach)); at <= last; ++at) {
            const double distance =
                std::hypot(map.x.pixel(trace.x[at]) - point.x, map.y.clampedPixel(trace.y[at]) - point.y);
            if (distance < leastDistance && map.x.range.contains(trace.x[at])) {
                leastDistance = distance;
                nearest = {index, at};
            }
        }
    }
    return nearest ? std::optional(probeOf(pane, map, nearest->first, nearest->second)) : std::nullopt;
}

std::optional<Probe> probeBeside(const PlotPane& pane, const PaneMap& map, const Probe& other) {
    const auto named = std::ranges::find(pane.traces, other.name, &PlotTrace::name);
    const size_t index = named == pane.traces.end() ? 0 : named - pane.traces.begin();
    if (pane.image || pane.traces.empty() || !hasValues(pane.traces[index]))
        return std::nullopt;
    const Probe probe = probeOf(pane, map, index, nearestIndex(pane.traces[index], other.x));
    return map.x.range.contains(probe.x) ? std::optional(probe) : std::nullopt;
}

void addReadOut(Shapes& shapes, const Probe& probe, const PaneMap& map) {
    const Box area = map.area();
    const double x = map.x.clampedPixel(probe.x);
    shapes.emplace_back(
        Lines{.runs = {{{x, area.top}, {x, area.bottom}}}, .ink = Ink::FaintText, .crisp = true});
    if (!std::isnan(probe.y))
        shapes.emplace_back(Dots{{{x, map.y.clampedPixel(probe.y)}}, Ink::Text, 3});
    const std::string name = probe.name.empty() ? "" : probe.name + "   ";
    const std::string text = elided(name + probe.place + "   " + probe.value, area.width() - 4);
    const double width = widthOf(text) + 4;
    const double left = x > area.left + area.width() / 2 ? area.left + 1 : area.right - width;
    shapes.emplace_back(Fill{{left, area.top, left + width, area.top + lineHeight + 2}, Ink::Frame, 0.9});
    shapes.emplace_back(Label{
        text, {left + width / 2, area.top + 1 + lineHeight / 2 + baselineDrop}, Anchor::Middle, Ink::Text});
}

} // namespace sidelobe::drawing
