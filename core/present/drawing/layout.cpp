#include "core/present/drawing/layout.h"

#include "core/present/drawing/lettering.h"
#include "core/present/drawing/pane_layout.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::drawing {
namespace {

/// As many as bring a pane nearest to three times as wide as high.
size_t columnsFor(size_t panes, const Box& room) {
    size_t best = 1;
    double leastFault = HUGE_VAL;
    for (size_t columns = 1; columns <= panes; ++columns) {
        const size_t rows = (panes + columns - 1) / columns;
        const double shape = room.width() / double(columns) / (room.height() / double(rows));
        const double fault = std::abs(std::log(shape / 3));
        if (fault < leastFault && (panes > 3 || panes % columns == 0)) {
            best = columns;
            leastFault = fault;
        }
    }
    return best;
}

void addPanes(Drawing& drawing, std::span<const PlotPane> panes, std::span<const PaneRanges> ranges,
              const Box& room, double density) {
    const size_t columns = columnsFor(panes.size(), room);
    const size_t rows = (panes.size() + columns - 1) / columns;
    const auto cellOf = [&](size_t index) {
        const size_t row = index / columns;
        const double width = std::floor(room.width() / double(columns));
        const double height = std::floor(room.height() / double(rows));
        const double left = room.left + double(index % columns) * width;
        const double top = room.top + double(row) * height;
        return Box{left, top, left + width, top + height};
    };
    drawing.panes.resize(panes.size());
    for (size_t column = 0; column < columns; ++column) {
        // Panes above one another share their margins, so that their x axes line up. Wider margins can wrap
        // a legend and so change the ticks, which may need wider margins again.
        Margins margins;
        for (Margins tried{-1, -1}; tried != margins;) {
            tried = margins;
            for (size_t index = column; index < panes.size(); index += columns) {
                const Margins needed = PaneLayout(panes[index], ranges[index], cellOf(index), tried).needs();
                margins = {std::max(margins.left, needed.left), std::max(margins.right, needed.right)};
            }
        }
        for (size_t index = column; index < panes.size(); index += columns) {
            const PaneLayout layout(panes[index], ranges[index], cellOf(index), margins);
            layout.addTo(drawing.shapes, density);
            drawing.panes[index] = layout.map();
        }
    }
}

} // namespace

Drawing layOut(std::span<const PlotPane> panes, std::span<const PaneRanges> ranges, const Sheet& sheet) {
    Drawing drawing{sheet.width, sheet.height};
    addPanes(drawing, panes, ranges, {0, 0, sheet.width, sheet.height}, sheet.density);
    return drawing;
}

Drawing layOut(const Figure& figure, const Sheet& sheet) {
    return layOut(figure.panes, rangesOf(figure), sheet);
}

Drawing layOutPage(const Figure& figure, double density) {
    constexpr double margin = 16;
    const size_t panes = figure.panes.size();
    const size_t rows = panes > 3 ? (panes + 1) / 2 : panes;
    Drawing drawing{.width = panes > 3 ? 1240.0 : 960.0};
    double top = margin;
    const auto write = [&](const std::string& text, Font font, Ink ink, size_t mostLines) {
        for (const std::string& line : wrapped(text, drawing.width - 2 * margin, mostLines, font)) {
            drawing.shapes.emplace_back(Label{line, {margin, top + font.size}, Anchor::Start, ink, font});
            top += font.size + (font.bold ? 9 : 5);
        }
    };
    write(figure.title, {15, true}, Ink::Text, 2);
    write(figure.subtitle, {12}, Ink::FaintText, 40);
    const double bottom = top + (panes <= 1 ? 480 : 260 * double(rows));
    addPanes(drawing, figure.panes, rangesOf(figure), {4, top, drawing.width, bottom}, density);
    drawing.height = bottom + margin / 2;
    return drawing;
}

} // namespace sidelobe::drawing
