#include "core/present/svg.h"

#include "core/base/json.h"
#include "core/present/axis.h"
#include "core/present/bitmap.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace sidelobe {
namespace {

constexpr double left = 78;
constexpr double right = 985;
constexpr double top = 26;
constexpr double bottom = 226;

const char* colourOf(const PlotTrace& trace) {
    static constexpr std::array colours{"#1769d1", "#d9730d", "#1a9160", "#c2388f",
                                        "#7651d1", "#0e8fa3", "#8f7a00", "#c62f2f"};
    return colours.at(size_t(trace.colour) % colours.size());
}

std::string label(double x, double y, const char* anchor, const std::string& text,
                  const char* colour = "#444c56") {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", x, y, anchor,
                       colour, escaped(text));
}

std::array<Axis, 2> axesOf(const PlotPane& pane) {
    Extremes x(pane.x.logarithmic);
    Extremes y(pane.y.logarithmic);
    for (const PlotTrace& trace : pane.traces) {
        for (size_t at = 0; at < trace.x.size(); ++at)
            if (x.add(trace.x[at]))
                y.add(trace.y[at]);
    }
    if (pane.image) {
        for (const double edge : {pane.image->left, pane.image->right})
            x.add(edge);
        for (const double edge : {pane.image->bottom, pane.image->top})
            y.add(edge);
    } else {
        // A few deep notches would otherwise squeeze all else to the top.
        if (pane.y.unit.starts_with("dB"))
            y.low = std::max(y.low, y.high - 200);
        y.widen(pane.markers.empty() ? 0.06 : 0.12);
    }
    return {Axis(pane.x, x, left, right), Axis(pane.y, y, bottom, top)};
}

std::string gridOf(const Axis& x, const Axis& y) {
    std::string lines;
    std::string labels;
    for (const Tick& tick : x.ticks(9)) {
        lines += fmt::format("M{:.1f} {}V{}", tick.pixel, top, bottom);
        labels += label(tick.pixel, bottom + 15, "middle", tick.text);
    }
    for (const Tick& tick : y.ticks(6)) {
        lines += fmt::format("M{} {:.1f}H{}", left, tick.pixel, right);
        labels += label(left - 6, tick.pixel + 4, "end", tick.text);
    }
    return fmt::format(R"(<path d="{}" stroke="#e6e9ed"/>)", lines) + labels +
           label((left + right) / 2, bottom + 32, "middle", x.title()) +
           label(0, 14, "start", y.title(), "#1c2128");
}

/// A line through the least and the greatest value under each pixel, so that nothing is skipped.
std::string lineOf(const PlotTrace& trace, const Axis& x, const Axis& y) {
    const auto isDrawn = [&](size_t at) {
        return std::isfinite(x.pixel(trace.x[at])) && !std::isnan(trace.y[at]);
    };
    std::string path;
    bool joined = false;
    for (size_t at = 0; at < trace.x.size();) {
        if (!isDrawn(at)) {
            joined = false;
            ++at;
            continue;
        }
        const double column = x.pixel(trace.x[at]);
        const double first = y.clampedPixel(trace.y[at]);
        double low = first;
        double high = first;
        double last = first;
        for (; at < trace.x.size() && isDrawn(at) && x.pixel(trace.x[at]) < column + 1; ++at) {
            last = y.clampedPixel(trace.y[at]);
            low = std::min(low, last);
            high = std::max(high, last);
        }
        path += fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', column, first);
        path += low < high ? fmt::format("V{:.1f}V{:.1f}V{:.1f}", low, high, last) : joined ? "" : "h0";
        joined = true;
    }
    return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-linecap="round"{}/>)", path,
                       colourOf(trace), trace.dashed ? R"( stroke-dasharray="5 4")" : "");
}

std::string pointsOf(const PlotTrace& trace, const Axis& x, const Axis& y) {
    std::string path;
    for (size_t at = 0; at < trace.x.size(); ++at)
        if (std::isfinite(x.pixel(trace.x[at]) + trace.y[at]))
            path += fmt::format("M{:.0f} {:.1f}h0", x.pixel(trace.x[at]), y.clampedPixel(trace.y[at]));
    return fmt::format(R"(<path d="{}" stroke="{}" stroke-width="6" stroke-linecap="round"/>)", path,
                       colourOf(trace));
}

std::string legendOf(const PlotPane& pane) {
    std::string names;
    for (const PlotTrace& trace : pane.traces)
        if (!trace.name.empty() && pane.traces.size() > 1)
            names +=
                fmt::format(R"(<tspan dx="14" fill="{}">{}</tspan>)", colourOf(trace), escaped(trace.name));
    return fmt::format(R"(<text x="{}" y="14" text-anchor="end">{}</text>)", right, names);
}

/// A label that would lie on an earlier one is left out.
std::string markersOf(const PlotPane& pane, const Axis& x, const Axis& y) {
    std::string svg;
    std::vector<std::array<double, 3>> taken;
    for (const PlotMarker& marker : pane.markers) {
        const double column = x.pixel(marker.x);
        const double row = y.clampedPixel(marker.y);
        if (!std::isfinite(column + row) || column < left || column > right)
            continue;
        svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="none" stroke="#1c2128"/>)", column,
                           row);
        std::string text = marker.label;
        std::ranges::replace(text, '\n', ' ');
        const double halfWidth = 3.4 * double(text.size());
        const double middle = std::min(std::max(column, left + halfWidth), right - halfWidth);
        const auto overlaps = [&](const auto& other) {
            return std::abs(other[0] - middle) < other[2] + halfWidth && std::abs(other[1] - row) < 14;
        };
        if (std::ranges::any_of(taken, overlaps))
            continue;
        taken.push_back({middle, row, halfWidth});
        svg += label(middle, row - 7, "middle", text, "#1c2128");
    }
    return svg;
}

std::string imageOf(const PlotImage& image) {
    const Bitmap bitmap = bitmapOf(image);
    return fmt::format(R"(<image x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none" )"
                       R"(style="image-rendering:pixelated" href="{}"/>)",
                       left, top, right - left, bottom - top, bitmap.dataUrl) +
           label(right, 14, "end",
                 fmt::format("From black at {:.0f} to yellow at {:.0f} {}", bitmap.lowDb, bitmap.highDb,
                             image.colourBar.unit));
}

} // namespace

std::string escaped(const std::string& text) {
    const bool isAscii = std::ranges::none_of(text, [](char letter) { return (letter & 0x80) != 0; });
    std::string safe;
    for (const char letter : isAscii ? text : validUtf8(text)) {
        switch (letter) {
        case '<': safe += "&lt;"; break;
        case '>': safe += "&gt;"; break;
        case '&': safe += "&amp;"; break;
        case '"': safe += "&quot;"; break;
        default: safe += uint8_t(letter) < ' ' ? ' ' : letter;
        }
    }
    return safe;
}

std::string svgOf(const PlotPane& pane) {
    const auto [x, y] = axesOf(pane);
    std::string svg = fmt::format(R"(<svg viewBox="0 0 1000 272" role="img" aria-label="{} against {}">)",
                                  escaped(y.title()), escaped(x.title()));
    svg += gridOf(x, y);
    if (pane.image)
        svg += imageOf(*pane.image);
    for (const PlotTrace& trace : pane.traces)
        svg += lineOf(trace, x, y) + (trace.points ? pointsOf(trace, x, y) : "");
    return svg + markersOf(pane, x, y) + legendOf(pane) +
           fmt::format(R"(<path d="M{} {}H{}V{}H{}Z" fill="none" stroke="#9aa3ad"/></svg>)", left, top, right,
                       bottom, left) +
           '\n';
}

} // namespace sidelobe
