#include "core/present/drawing/lettering.h"
#include "core/present/drawing/parts.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::drawing {
namespace {

void addBars(Shapes& shapes, const PlotPane& pane, const PaneMap& map) {
    const PlotTrace& trace = pane.traces.front();
    const double bottom = pane.y.unit.starts_with("dB") ? map.area().bottom : map.y.clampedPixel(0);
    for (size_t at = 0; at + 1 < trace.x.size(); at += 2) {
        Box box{map.x.clampedPixel(trace.x[at]), map.y.clampedPixel(trace.y[at]),
                map.x.clampedPixel(trace.x[at + 1]), bottom};
        if (box.width() > 4) {
            box.left += 1;
            box.right -= 1;
        }
        if (box.width() > 0 && box.height() > 0)
            shapes.emplace_back(Fill{box, traceInk(trace.colour), 0.45});
    }
}

/// Each column of pixels spans all that the band does under it.
void addBand(Shapes& shapes, const PlotTrace& trace, const PaneMap& map) {
    std::vector<Point> upper;
    std::vector<Point> lower;
    const auto close = [&] {
        upper.insert(upper.end(), lower.rbegin(), lower.rend());
        if (lower.size() > 1)
            shapes.emplace_back(Area{upper, traceInk(trace.colour), 0.3});
        upper.clear();
        lower.clear();
    };
    const size_t count = std::min({trace.x.size(), trace.y.size(), trace.lowY.size()});
    for (size_t at = 0; at < count; ++at) {
        if (trace.x[std::min(at + 1, count - 1)] < map.x.range.low ||
            trace.x[std::max<size_t>(at, 1) - 1] > map.x.range.high)
            continue;
        if (std::isnan(trace.y[at]) || std::isnan(trace.lowY[at])) {
            close();
            continue;
        }
        const double x = std::round(map.x.clampedPixel(trace.x[at]));
        if (upper.empty() || upper.back().x != x) {
            upper.push_back({x, HUGE_VAL});
            lower.push_back({x, -HUGE_VAL});
        }
        upper.back().y = std::min(upper.back().y, map.y.clampedPixel(trace.y[at]));
        lower.back().y = std::max(lower.back().y, map.y.clampedPixel(trace.lowY[at]));
    }
    close();
}

/// Its lines and its letters each appear once they have room.
void addGrid(Shapes& shapes, const SymbolGrid& grid, const PaneMap& map) {
    constexpr double leastLineSpacing = 3;
    constexpr double leastLetterSpacing = 7;
    const std::vector<double>& edges = grid.edges;
    if (edges.size() < 2 || edges.back() < map.x.range.low || edges.front() > map.x.range.high)
        return;
    const Box area = map.area();
    shapes.emplace_back(Fill{{map.x.clampedPixel(edges.front()), area.top, map.x.clampedPixel(edges.back()),
                              area.top + symbolStripHeight},
                             traceInk(1),
                             0.25});
    const double spacing =
        (map.x.pixel(edges.back()) - map.x.pixel(edges.front())) / double(edges.size() - 1);
    if (!(spacing >= leastLineSpacing))
        return;
    Lines lines{.ink = Ink::Frame, .crisp = true};
    for (size_t at = std::ranges::lower_bound(edges, map.x.range.low) - edges.begin();
         at < edges.size() && edges[at] <= map.x.range.high; ++at) {
        const double x = map.x.pixel(edges[at]);
        lines.runs.push_back({{x, area.top + symbolStripHeight}, {x, area.bottom}});
        if (spacing >= leastLetterSpacing && at < grid.symbols.size() && x + spacing <= area.right + 1)
            shapes.emplace_back(Label{grid.symbols.substr(at, 1),
                                      {x + spacing / 2, area.top + symbolStripHeight / 2 + baselineDrop},
                                      Anchor::Middle,
                                      Ink::Text});
    }
    shapes.emplace_back(std::move(lines));
}

} // namespace

void addGrounds(Shapes& shapes, const PlotPane& pane, const PaneMap& map) {
    for (const PlotTrace& trace : pane.traces)
        addBand(shapes, trace, map);
    if (!pane.traces.empty() && pane.traces.front().bars)
        addBars(shapes, pane, map);
    for (const SymbolGrid& grid : pane.grids)
        addGrid(shapes, grid, map);
}

} // namespace sidelobe::drawing
