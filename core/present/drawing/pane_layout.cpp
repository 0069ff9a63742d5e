#include "core/present/drawing/pane_layout.h"

#include "core/present/drawing/lettering.h"
#include "core/present/drawing/parts.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::drawing {
namespace {

constexpr double padding = 5;
constexpr double tickLength = 4;
constexpr double tickGap = tickLength + 3;
constexpr double bottomMargin = 2 * lineHeight + 10;
constexpr double leastRightMargin = 16;
constexpr double barGap = 10;
constexpr double barWidth = 12;
/// The most of a pane's height that its legend may take, and the same for the labels above its markers.
constexpr double mostShare = 0.3;

bool hasImage(const PlotPane& pane) {
    return pane.image && pane.image->columns > 0 && pane.image->rows > 0 &&
           std::ssize(pane.image->values) == pane.image->columns * pane.image->rows;
}

/// Raises the top of the range until the labels of the markers fit under it.
Interval withHeadroom(const PlotPane& pane, const AxisMap& axis) {
    const double highest = 1 - std::min(mostShare, markerHeadroom(pane) / (axis.lowPixel - axis.highPixel));
    double top = 1;
    for (const PlotMarker& marker : pane.markers)
        if (axis.range.contains(marker.y))
            top = std::max(top, axis.fraction(marker.y) / highest);
    return {axis.range.low, pointAt(axis.range, top, axis.logarithmic)};
}

} // namespace

PaneLayout::PaneLayout(const PlotPane& pane, const PaneRanges& ranges, const Box& cell, Margins margins)
    : pane_(pane), ranges_(ranges), cell_(cell) {
    const double left = cell.left + margins.left;
    const double right = std::max(left + 1, cell.right - margins.right);
    const Box room{left, cell.top + padding, cell.right - padding, cell.top + mostShare * cell.height()};
    const double top = std::round(addHeader(header_, pane, room) + padding);
    const double bottom = std::max(top + 1, cell.bottom - bottomMargin);
    map_ = {{ranges.x, pane.x.logarithmic, left, right}, {ranges.y, pane.y.logarithmic, bottom, top}};
    if (pane.square) {
        const double shape = ranges.x.size() / ranges.y.size();
        map_.x.highPixel = std::min(right, left + (bottom - top) * shape);
        map_.y.lowPixel = std::min(bottom, top + (right - left) / shape);
    } else if (!pane.y.range && !pane.image)
        map_.y.range = withHeadroom(pane, map_.y);
    vertical_ = uprightScale(pane.y, map_.y.range, ranges.hasValues || pane.image || pane.y.range);
    if (hasImage(pane))
        colours_ = uprightScale(pane.image->colourBar, ranges.colours, ranges.hasValues);
}

PaneLayout::UprightScale PaneLayout::uprightScale(const PlotAxis& axis, Interval range,
                                                  bool withTicks) const {
    AxisTicks ticks = chooseTicks(axis, withTicks ? range : Interval(), map_.area().height(), false);
    UprightScale scale{std::move(ticks.ticks), wrapped(ticks.title, cell_.height() - 2 * padding, 3)};
    for (const Tick& tick : scale.ticks)
        scale.width = std::max(scale.width, widthOf(tick.text));
    scale.width =
        std::ceil(tickGap + scale.width + 2 * padding + double(scale.titleLines.size()) * lineHeight);
    return scale;
}

Margins PaneLayout::needs() const {
    return {vertical_.width, hasImage(pane_) ? barGap + barWidth + colours_.width : leastRightMargin};
}

void PaneLayout::addUpright(Shapes& shapes, const UprightScale& scale, const AxisMap& axis, double edge,
                            bool toTheLeft) const {
    const double outwards = toTheLeft ? -1 : 1;
    Lines marks{.ink = Ink::Frame, .crisp = true};
    double lastY = HUGE_VAL;
    for (const Tick& tick : scale.ticks) {
        const double y = axis.pixel(tick.value);
        marks.runs.push_back({{edge, y}, {edge + outwards * tickLength, y}});
        if (lastY - y < lineHeight - 1.5)
            continue;
        shapes.emplace_back(Label{tick.text,
                                  {edge + outwards * tickGap, y + baselineDrop},
                                  toTheLeft ? Anchor::End : Anchor::Start});
        lastY = y;
    }
    shapes.emplace_back(std::move(marks));
    double x = toTheLeft ? cell_.left + padding
                         : edge + scale.width - padding - double(scale.titleLines.size()) * lineHeight;
    for (const std::string& line : scale.titleLines) {
        const double middle = (axis.lowPixel + axis.highPixel) / 2;
        const double reach = widthOf(line) / 2 + padding;
        const double y = std::max(cell_.top + reach, std::min(middle, cell_.bottom - reach));
        shapes.emplace_back(Label{.text = line,
                                  .at = {x + lineHeight / 2 + baselineDrop, y},
                                  .anchor = Anchor::Middle,
                                  .upwards = true});
        x += lineHeight;
    }
}

void PaneLayout::addHorizontal(Shapes& shapes, const AxisTicks& ticks) const {
    const Box area = map_.area();
    Lines marks{.ink = Ink::Frame, .crisp = true};
    double taken = cell_.left + padding + double(vertical_.titleLines.size()) * lineHeight;
    const double end = hasImage(pane_) ? area.right + barGap + barWidth + tickGap : cell_.right;
    for (const Tick& tick : ticks.ticks) {
        const double x = map_.x.pixel(tick.value);
        marks.runs.push_back({{x, area.bottom}, {x, area.bottom + tickLength}});
        const double half = widthOf(tick.text) / 2;
        const double middle = std::min(x, end - half);
        if (middle - half < taken)
            continue;
        shapes.emplace_back(Label{tick.text, {middle, area.bottom + lineHeight + 3}, Anchor::Middle});
        taken = middle + half + 3;
    }
    shapes.emplace_back(std::move(marks));
    shapes.emplace_back(Label{elided(ticks.title, area.width() + leastRightMargin),
                              {area.left + area.width() / 2, area.bottom + 2 * lineHeight + 4},
                              Anchor::Middle});
}

Lines PaneLayout::gridOf(const AxisTicks& horizontal) const {
    const Box area = map_.area();
    Lines grid{.ink = Ink::Grid, .crisp = true};
    for (const Tick& tick : horizontal.ticks)
        grid.runs.push_back({{map_.x.pixel(tick.value), area.top}, {map_.x.pixel(tick.value), area.bottom}});
    for (const Tick& tick : vertical_.ticks)
        grid.runs.push_back({{area.left, map_.y.pixel(tick.value)}, {area.right, map_.y.pixel(tick.value)}});
    return grid;
}

void PaneLayout::addTo(Shapes& shapes, double density) const {
    const Box area = map_.area();
    const bool hasPlaces = pane_.image || std::ranges::any_of(pane_.traces, [](const PlotTrace& trace) {
                               return !trace.x.empty();
                           });
    const AxisTicks horizontal =
        chooseTicks(pane_.x, hasPlaces ? map_.x.range : Interval(), area.width(), true);
    shapes.insert(shapes.end(), header_.begin(), header_.end());
    if (!hasImage(pane_))
        shapes.emplace_back(gridOf(horizontal));
    shapes.emplace_back(
        Lines{.runs = {{{area.left, area.top}, {area.left, area.bottom}, {area.right, area.bottom}}},
              .ink = Ink::Frame,
              .crisp = true});
    addHorizontal(shapes, horizontal);
    addUpright(shapes, vertical_, map_.y, area.left, true);
    if (hasImage(pane_)) {
        const Box bar{area.right + barGap, area.top, area.right + barGap + barWidth, area.bottom};
        const AxisMap scale{ranges_.colours, pane_.image->colourBar.logarithmic, bar.bottom, bar.top};
        addUpright(shapes, colours_, scale, bar.right, false);
        shapes.emplace_back(colourBarIn(bar));
        shapes.emplace_back(rasterOf(*pane_.image, map_, ranges_.colours, density));
    }
    addGrounds(shapes, pane_, map_);
    for (const PlotTrace& trace : pane_.traces)
        addTrace(shapes, trace, map_, density);
    addMarkers(shapes, pane_, map_);
    if (!ranges_.hasValues && (pane_.image || !pane_.traces.empty()))
        shapes.emplace_back(Label{elided("No values to draw", area.width()),
                                  {area.left + area.width() / 2, area.top + area.height() / 2},
                                  Anchor::Middle});
}

} // namespace sidelobe::drawing
