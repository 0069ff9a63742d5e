// Dragging the grid of symbols in a FigurePlot.

#include "core/present/drawing/parts.h"
#include "ui/panes/figure_plot.h"

namespace sidelobe::ui {

std::optional<NavigablePlot::Drag> FigurePlot::gridDrag(QPointF press) {
    constexpr double grabPixels = 8;
    const QRect area = axisRect()->rect();
    if (!content_.gridMoved || !area.contains(press.toPoint()) ||
        press.y() > area.top() + drawing::symbolStripHeight)
        return std::nullopt;
    for (size_t index = 0; index < pane().grids.size(); ++index) {
        const std::vector<double>& edges = pane().grids[index].edges;
        const auto first = std::ranges::lower_bound(edges, xAxis->range().lower);
        const auto end = std::ranges::upper_bound(edges, xAxis->range().upper);
        if (end - first < 2)
            continue;
        const Interval held{*first, *(end - 1)};
        const Interval pixels{xAxis->coordToPixel(held.low), xAxis->coordToPixel(held.high)};
        if (press.x() < pixels.low - grabPixels || press.x() > pixels.high + grabPixels)
            continue;
        // The outermost edges in view are its handles.
        const bool movesLow = press.x() < pixels.high - grabPixels;
        const bool movesHigh = !movesLow || press.x() > pixels.low + grabPixels;
        const auto draggedTo = [=, this](QPointF to) {
            const double by = xAxis->pixelToCoord(to.x()) - xAxis->pixelToCoord(press.x());
            const double least = held.size() / 10;
            return Interval{
                movesLow ? std::min(held.low + by, movesHigh ? HUGE_VAL : held.high - least) : held.low,
                movesHigh ? std::max(held.high + by, movesLow ? -HUGE_VAL : held.low + least) : held.high};
        };
        const auto symbols = double(end - first - 1);
        const auto move = [=, this, before = double(first - edges.begin())](QPointF to) {
            if (index >= pane().grids.size())
                return;
            const Interval span = draggedTo(to);
            SymbolGrid& grid = content_.pane.grids[index];
            grid.symbols.clear();
            for (size_t at = 0; at < grid.edges.size(); ++at)
                grid.edges[at] = span.low + (double(at) - before) * span.size() / symbols;
            redraw();
        };
        const auto release = [=, this](QPointF to) {
            const Interval span = draggedTo(to);
            // The call gives this plot another content.
            const auto moved = content_.gridMoved;
            if (moved && index < pane().grids.size() && pane().grids[index].symbols.empty())
                moved(span.low, symbols / span.size());
        };
        return Drag{movesLow && movesHigh ? Qt::SizeAllCursor : Qt::SizeHorCursor, move, release};
    }
    return std::nullopt;
}

} // namespace sidelobe::ui
