#include "core/present/drawing/parts.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

namespace sidelobe::drawing {
namespace {

/// Reduces a trace to a few points for each column of pixels, whatever its length and its gaps.
class Outline {
public:
    Outline(const PlotTrace& trace, const PaneMap& map, double density)
        : x_(std::span(trace.x).first(std::min(trace.x.size(), trace.y.size()))), y_(trace.y), map_(map),
          columnWidth_(1 / density) {}

    std::vector<std::vector<Point>> runs() && {
        const size_t first = std::ranges::lower_bound(x_, map_.x.range.low) - x_.begin();
        const size_t end = std::ranges::upper_bound(x_, map_.x.range.high) - x_.begin();
        addCrossing(first, map_.x.lowPixel);
        for (size_t at = first; at < end;)
            at = addColumn(at, end);
        addCrossing(end, map_.x.highPixel);
        lift();
        return std::move(runs_);
    }

private:
    Point pointAt(size_t index) const { return {map_.x.pixel(x_[index]), map_.y.clampedPixel(y_[index])}; }

    /// Where the line to this point from the one before passes an edge of the pane.
    void addCrossing(size_t index, double edge) {
        if (index == 0 || index >= x_.size())
            return;
        const Point from = pointAt(index - 1);
        const Point to = pointAt(index);
        const double y = from.y + (to.y - from.y) * (edge - from.x) / (to.x - from.x);
        if (std::isfinite(y))
            run_.push_back({edge, y});
    }

    /// Returns the first point of the next column.
    size_t addColumn(size_t start, size_t end) {
        const double left = std::floor(map_.x.pixel(x_[start]) / columnWidth_) * columnWidth_;
        const double edge = map_.x.value(left + columnWidth_);
        size_t first = end;
        size_t last = end;
        size_t least = end;
        size_t greatest = end;
        size_t next = start;
        for (; next < end && (next == start || x_[next] < edge); ++next) {
            if (std::isnan(y_[next]))
                continue;
            if (first == end)
                first = least = greatest = next;
            least = y_[next] < y_[least] ? next : least;
            greatest = y_[next] > y_[greatest] ? next : greatest;
            last = next;
        }
        if (first != start)
            lift();
        if (first == end || !std::isfinite(left))
            return next;
        // The first and the last matter only where a line comes from further off than the next column.
        if (run_.empty() || run_.back().x < left - columnWidth_)
            add(first);
        add(std::min(least, greatest));
        add(std::max(least, greatest));
        if (next == end || map_.x.pixel(x_[next]) > left + 2 * columnWidth_)
            add(last);
        if (last + 1 != next)
            lift();
        return next;
    }

    void add(size_t index) {
        if (index != added_)
            run_.push_back(pointAt(index));
        added_ = index;
    }

    void lift() {
        // A value between two gaps must show too.
        if (run_.size() == 1)
            run_ = {{std::max(run_[0].x - 0.5, map_.x.lowPixel), run_[0].y},
                    {std::min(run_[0].x + 0.5, map_.x.highPixel), run_[0].y}};
        if (!run_.empty())
            runs_.push_back(std::exchange(run_, {}));
    }

    std::span<const double> x_;
    std::span<const double> y_;
    const PaneMap& map_;
    double columnWidth_;
    size_t added_ = SIZE_MAX;
    std::vector<Point> run_;
    std::vector<std::vector<Point>> runs_;
};

/// Less those that an earlier one all but covers.
std::vector<Point> placesOf(const PlotTrace& trace, const PaneMap& map) {
    std::vector<Point> places;
    std::set<std::pair<long, long>> taken;
    for (size_t at = 0; at < std::min(trace.x.size(), trace.y.size()); ++at) {
        if (!map.x.range.contains(trace.x[at]) || !std::isfinite(trace.y[at]))
            continue;
        const Point place{map.x.pixel(trace.x[at]), map.y.clampedPixel(trace.y[at])};
        if (taken.emplace(std::lround(place.x / 2), std::lround(place.y / 2)).second)
            places.push_back(place);
    }
    return places;
}

/// Those of a dashed trace stand upright.
Lines crossesOf(const PlotTrace& trace, const PaneMap& map) {
    Lines lines{.ink = traceInk(trace.colour)};
    const Point arm = trace.dashed ? Point{3.5, 0} : Point{2.6, 2.6};
    for (const auto [x, y] : placesOf(trace, map)) {
        lines.runs.push_back({{x - arm.x, y - arm.y}, {x + arm.x, y + arm.y}});
        lines.runs.push_back({{x - arm.y, y + arm.x}, {x + arm.y, y - arm.x}});
    }
    return lines;
}

} // namespace

void addTrace(Shapes& shapes, const PlotTrace& trace, const PaneMap& map, double density) {
    if (trace.crosses) {
        shapes.emplace_back(crossesOf(trace, map));
        return;
    }
    Lines lines{.ink = traceInk(trace.colour), .width = 1.4, .dashed = trace.dashed};
    if (trace.lowY.empty())
        lines.runs = Outline(trace, map, density).runs();
    size_t points = 0;
    for (const std::vector<Point>& run : lines.runs)
        points += run.size();
    if (double(points) > map.area().width() / 4)
        lines.width = density > 1.5 ? 0.8 : 1 / density;
    shapes.emplace_back(std::move(lines));
    if (trace.points)
        shapes.emplace_back(Dots{placesOf(trace, map), traceInk(trace.colour), 2.5, trace.dashed});
}

} // namespace sidelobe::drawing
