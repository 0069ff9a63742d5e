#include "core/present/drawing/ranges.h"

#include "core/spectra/color_range.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::drawing {
namespace {

constexpr Interval nothing{HUGE_VAL, -HUGE_VAL};
constexpr double widestDb = 240;

bool isEmpty(Interval extent) {
    return extent.low > extent.high;
}

/// The bounds leave room for margins and differences, and for the ratio of the ends of a logarithmic axis.
bool isDrawable(double value, const PlotAxis& axis) {
    return axis.logarithmic ? value > 1e-130 && value < 1e130 : std::abs(value) < 1e300;
}

void include(Interval& extent, double value, const PlotAxis& axis) {
    if (isDrawable(value, axis))
        extent = {std::min(extent.low, value), std::max(extent.high, value)};
}

void include(Interval& extent, Interval other) {
    extent = {std::min(extent.low, other.low), std::max(extent.high, other.high)};
}

/// The edges of an image. Where it reaches 0, a logarithmic axis starts half a cell above that.
Interval edgesOf(double low, double high, int64_t cells, const PlotAxis& axis) {
    Interval extent = nothing;
    include(extent, axis.logarithmic && low <= 0 ? (high - low) / double(cells) / 2 : low, axis);
    include(extent, high, axis);
    return extent;
}

/// What the axis asks for, or else the extent with that share of it as a margin at each end.
Interval rangeFor(const PlotAxis& axis, Interval extent, double margin) {
    if (axis.range && axis.range->size() > 0 && isDrawable(axis.range->low, axis) &&
        isDrawable(axis.range->high, axis))
        return *axis.range;
    if (isEmpty(extent))
        return axis.logarithmic ? Interval{1, 10} : Interval{0, 1};
    // A constant would otherwise be drawn as its own rounding.
    const double size = std::max(-extent.low, extent.high);
    if (extent.size() > std::max(1e-12 * size, 1e-300))
        return zoomed(extent, 1 + 2 * margin, 0.5, axis.logarithmic);
    if (axis.logarithmic)
        return {extent.low / 2, extent.high * 2};
    const double half = size < 1e-290 || (axis.unit.starts_with("dB") && size < 1e6) ? 1 : size / 100;
    return {extent.low - half, extent.high + half};
}

/// That many at most, evenly spread, and only finite ones.
std::vector<float> someOf(const std::vector<double>& values, size_t count) {
    std::vector<float> some;
    count = std::min(count, values.size());
    for (size_t index = 0; index < count; ++index)
        if (const double value = values[index * values.size() / count]; std::abs(value) < 1e30)
            some.push_back(float(value));
    return some;
}

Interval horizontalExtent(const PlotPane& pane) {
    Interval extent = nothing;
    for (const PlotTrace& trace : pane.traces) {
        const auto drawable = [&](double value) { return isDrawable(value, pane.x); };
        if (const auto first = std::ranges::find_if(trace.x, drawable); first != trace.x.end())
            include(extent, {*first, *std::find_if(trace.x.rbegin(), trace.x.rend(), drawable)});
    }
    if (const std::optional<PlotImage>& image = pane.image)
        include(extent, edgesOf(image->left, image->right, image->columns, pane.x));
    return extent;
}

Interval verticalExtent(const PlotPane& pane, Interval shownX) {
    if (const std::optional<PlotImage>& image = pane.image)
        return edgesOf(image->bottom, image->top, image->rows, pane.y);
    Interval extent = nothing;
    for (const PlotTrace& trace : pane.traces) {
        Interval own = nothing;
        for (const std::vector<double>* values : {&trace.y, &trace.lowY})
            for (size_t at = 0; at < std::min(trace.x.size(), values->size()); ++at)
                if (shownX.contains(trace.x[at]))
                    include(own, (*values)[at], pane.y);
        // A few bins of a spectrum fall into nulls, and would waste most of the height.
        constexpr ptrdiff_t binsPerNull = 500;
        if (pane.y.unit.starts_with("dB") && pane.y.unit != "dB" && !isEmpty(own)) {
            std::vector<float> levels = someOf(trace.lowY.empty() ? trace.y : trace.lowY, 20000);
            if (const auto low = levels.begin() + std::ssize(levels) / binsPerNull; low != levels.begin()) {
                std::ranges::nth_element(levels, low);
                own.low = std::clamp<double>(*low, own.low, own.high);
            }
        }
        include(extent, own);
    }
    if (pane.y.unit.starts_with("dB"))
        extent.low = std::max(extent.low, extent.high - widestDb);
    for (const PlotMarker& marker : pane.markers)
        if (shownX.contains(marker.x))
            include(extent, marker.y, pane.y);
    return extent;
}

Interval colourExtent(const PlotImage& image) {
    Interval extent = nothing;
    for (const double value : image.values)
        include(extent, value, image.colourBar);
    if (isEmpty(extent) || !image.colourBar.unit.starts_with("dB"))
        return extent;
    return colorRangeOf(someOf(image.values, colorRangeCells), extent.high);
}

} // namespace

bool areLinked(const PlotAxis& one, const PlotAxis& other) {
    return one.label == other.label && one.unit == other.unit && one.logarithmic == other.logarithmic &&
           one.range == other.range;
}

std::vector<PaneRanges> rangesOf(const Figure& figure) {
    std::vector<Interval> extents(figure.panes.size());
    std::ranges::transform(figure.panes, extents.begin(), horizontalExtent);
    const auto marksValues = [](const PlotTrace& trace) { return trace.points || trace.crosses; };
    std::vector<PaneRanges> all;
    for (const PlotPane& pane : figure.panes) {
        Interval horizontal = nothing;
        bool marked = false;
        for (size_t other = 0; other < extents.size(); ++other) {
            if (areLinked(pane.x, figure.panes[other].x)) {
                include(horizontal, extents[other]);
                marked |= std::ranges::any_of(figure.panes[other].traces, marksValues);
            }
        }
        PaneRanges& ranges = all.emplace_back(PaneRanges{rangeFor(pane.x, horizontal, marked ? 0.02 : 0)});
        const Interval vertical = verticalExtent(pane, ranges.x);
        ranges.y = rangeFor(pane.y, vertical, pane.image ? 0 : 0.06);
        if (!pane.grids.empty())
            ranges.y.high = pointAt(ranges.y, 1.15, pane.y.logarithmic);
        ranges.hasValues = !isEmpty(vertical);
        if (pane.image) {
            const Interval colours = colourExtent(*pane.image);
            ranges.colours = rangeFor(pane.image->colourBar, colours, 0);
            ranges.hasValues = !isEmpty(colours);
        }
    }
    return all;
}

} // namespace sidelobe::drawing
