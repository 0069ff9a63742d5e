#include "core/present/drawing/lettering.h"
#include "core/present/drawing/parts.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace sidelobe::drawing {
namespace {

constexpr double radius = 3;
constexpr double gap = 5;
constexpr size_t mostLines = 3;

/// The first of the places around a point where a label of that size covers nothing that is taken.
std::optional<Box> freePlace(Point point, double width, double height, const Box& area,
                             std::span<const Box> taken) {
    const double above = point.y - gap - height;
    const double beside = point.y - height / 2;
    const double right = point.x + gap;
    const double left = point.x - gap - width;
    for (const Point corner :
         {Point{point.x - width / 2, above}, Point{point.x, above}, Point{point.x - width, above},
          Point{right, beside}, Point{left, beside}, Point{right, point.y}, Point{left, point.y}}) {
        const double x = std::max(area.left + 1, std::min(corner.x, area.right - 1 - width));
        const Box box{x, corner.y, x + width, corner.y + height};
        if (box.top >= area.top && box.bottom <= area.bottom &&
            std::ranges::none_of(taken, [&](const Box& other) { return other.overlaps(box); }))
            return box;
    }
    return std::nullopt;
}

} // namespace

double markerHeadroom(const PlotPane& pane) {
    size_t lines = 0;
    for (const PlotMarker& marker : pane.markers)
        if (!std::isnan(marker.y))
            lines = std::max(lines, wrapped(marker.label, HUGE_VAL, mostLines).size());
    return lines == 0 ? 0 : double(lines) * lineHeight + gap + 3;
}

void addMarkers(Shapes& shapes, const PlotPane& pane, const PaneMap& map) {
    const Box area = map.area();
    Dots rings{.radius = radius, .hollow = true};
    Lines rules{.ink = Ink::FaintText, .dashed = true, .crisp = true};
    std::vector<std::pair<const PlotMarker*, Point>> shown;
    std::vector<Box> taken;
    for (const PlotMarker& marker : pane.markers) {
        if (!map.x.range.contains(marker.x))
            continue;
        const double x = map.x.pixel(marker.x);
        const double y = std::isnan(marker.y) ? area.top + 1 : map.y.clampedPixel(marker.y);
        shown.emplace_back(&marker, Point{x, y});
        taken.push_back({x - radius, y - radius, x + radius, y + radius});
        if (std::isnan(marker.y))
            rules.runs.push_back({{x, area.top}, {x, area.bottom}});
        else
            rings.centres.push_back({x, y});
    }
    shapes.emplace_back(std::move(rules));
    shapes.emplace_back(std::move(rings));
    for (const auto& [marker, point] : shown) {
        const std::vector<std::string> lines = wrapped(marker->label, area.width() - 4, mostLines);
        double width = 0;
        for (const std::string& line : lines)
            width = std::max(width, widthOf(line) + 2);
        const auto box = freePlace(point, width, double(lines.size()) * lineHeight, area, taken);
        if (lines.empty() || !box)
            continue;
        taken.push_back(*box);
        shapes.emplace_back(Fill{*box, Ink::Canvas, 0.8});
        Point at{box->left + width / 2, box->top + lineHeight / 2 + baselineDrop};
        for (const std::string& line : lines) {
            shapes.emplace_back(Label{line, at, Anchor::Middle, Ink::Text});
            at.y += lineHeight;
        }
    }
}

} // namespace sidelobe::drawing
