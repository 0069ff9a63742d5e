#include "core/present/drawing/lettering.h"
#include "core/present/drawing/parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe::drawing {
namespace {

constexpr double rowHeight = 15;
constexpr double sampleWidth = 21;
constexpr double gap = 10;
constexpr Font titleFont{.bold = true};

/// Traces that look alike share an entry, so that the legend never gives a line the name of another.
struct Entry {
    Ink ink;
    bool dashed = false;
    std::vector<std::string_view> names;
    std::string text;
    Point at; ///< the middle of its left end
};

std::vector<Entry> entriesOf(const PlotPane& pane) {
    std::vector<Entry> entries;
    if (pane.traces.size() == 1 && !pane.traces[0].points)
        return entries;
    for (const PlotTrace& trace : pane.traces) {
        if (trace.name.empty())
            continue;
        const auto same = std::ranges::find_if(entries, [&](const Entry& entry) {
            return entry.ink == traceInk(trace.colour) && entry.dashed == trace.dashed;
        });
        if (same == entries.end())
            entries.push_back({traceInk(trace.colour), trace.dashed, {trace.name}});
        else
            same->names.emplace_back(trace.name);
    }
    return entries;
}

std::string textOf(const Entry& entry, bool inFull) {
    if (inFull || entry.names.size() == 1)
        return fmt::format("{}", fmt::join(entry.names, ", "));
    return fmt::format("{} and {} more", entry.names.front(), entry.names.size() - 1);
}

/// Places the entries from `start` on, row after row. Returns how many of them the room holds.
size_t flow(std::vector<Entry>& entries, bool inFull, Point start, const Box& room) {
    Point next = start;
    for (size_t index = 0; index < entries.size(); ++index) {
        Entry& entry = entries[index];
        const std::string text = textOf(entry, inFull);
        entry.text = elided(text, room.width() - sampleWidth);
        const double width = sampleWidth + widthOf(entry.text);
        if (next.x > room.left && next.x + width > room.right)
            next = {room.left, next.y + rowHeight};
        if (next.y > std::max(start.y, room.bottom) || (inFull && entry.text != text))
            return index;
        entry.at = next;
        next.x += width + gap;
    }
    return entries.size();
}

/// Keeps the first entries, and returns a note of the others in the place of the last that had room.
Label cutShort(std::vector<Entry>& entries, size_t placed, Point start, const Box& room) {
    const auto noteFrom = [&](size_t kept) {
        size_t others = 0;
        for (size_t index = kept; index < entries.size(); ++index)
            others += entries[index].names.size();
        const Point at = kept < placed ? entries[kept].at : start;
        return Label{fmt::format(fmt::runtime(kept == 0 ? "{} traces" : "and {} others"), others),
                     {at.x, at.y + baselineDrop}};
    };
    size_t kept = std::max<size_t>(placed, 1) - 1;
    while (kept > 0 && boxOf(noteFrom(kept)).right > room.right)
        --kept;
    Label note = noteFrom(kept);
    entries.resize(kept);
    return note;
}

} // namespace

double addHeader(Shapes& shapes, const PlotPane& pane, const Box& room) {
    Point start{room.left, room.top + rowHeight / 2};
    double bottom = room.top;
    if (!pane.title.empty()) {
        const std::string title = elided(pane.title, room.width(), titleFont);
        shapes.emplace_back(
            Label{title, {start.x, start.y + baselineDrop}, Anchor::Start, Ink::Text, titleFont});
        start.x += widthOf(title, titleFont) + gap;
        bottom += rowHeight;
    }
    std::vector<Entry> entries = entriesOf(pane);
    if (flow(entries, true, start, room) < entries.size()) {
        if (const size_t placed = flow(entries, false, start, room); placed < entries.size()) {
            const Label note = cutShort(entries, placed, start, room);
            if (boxOf(note).right <= room.right)
                shapes.emplace_back(note);
            bottom = note.at.y - baselineDrop + rowHeight / 2;
        }
    }
    for (const Entry& entry : entries) {
        const auto [x, y] = entry.at;
        shapes.emplace_back(Lines{{{{x, y}, {x + sampleWidth - 5, y}}}, entry.ink, 1.8, entry.dashed});
        shapes.emplace_back(Label{entry.text, {x + sampleWidth, y + baselineDrop}});
        bottom = std::max(bottom, y + rowHeight / 2);
    }
    return bottom;
}

} // namespace sidelobe::drawing
