#include "core/project/arranging.h"

#include "core/analyses/analysis.h"

#include <algorithm>
#include <set>
#include <utility>

namespace sidelobe {
namespace {

Layout* find(Layout& layout, int pane) {
    if (layout.parts.empty())
        return layout.pane == pane ? &layout : nullptr;
    for (Layout& part : layout.parts)
        if (Layout* found = find(part, pane))
            return found;
    return nullptr;
}

Layout* find(Arrangement& arrangement, int pane) {
    for (Page& page : arrangement.pages)
        if (Layout* found = find(page.layout, pane))
            return found;
    return nullptr;
}

/// Leaves a hole, which tidy() closes.
void lift(Arrangement& arrangement, int pane) {
    if (Layout* place = find(arrangement, pane))
        place->pane = -1;
}

/// Keeps the wanted panes, and flattens what is left. Returns whether anything is.
bool prune(Layout& layout, const std::function<bool(int)>& wanted) {
    if (layout.parts.empty())
        return wanted(layout.pane);
    std::vector<Layout> kept;
    for (Layout& part : layout.parts) {
        if (!prune(part, wanted))
            continue;
        if (part.parts.empty() || part.sideBySide != layout.sideBySide) {
            kept.push_back(std::move(part));
            continue;
        }
        double sum = 0;
        for (const Layout& inner : part.parts)
            sum += inner.share;
        for (Layout& inner : part.parts) {
            inner.share *= part.share / sum;
            kept.push_back(std::move(inner));
        }
    }
    if (kept.size() == 1) {
        kept[0].share = layout.share;
        layout = std::move(kept[0]);
        return true;
    }
    layout.parts = std::move(kept);
    return !layout.parts.empty();
}

void split(Layout& place, int pane, Side side) {
    Layout old = place;
    old.share = 1;
    place = {.share = place.share, .sideBySide = side == Side::Left || side == Side::Right, .parts = {old}};
    place.parts.insert(side == Side::Left || side == Side::Above ? place.parts.begin() : place.parts.end(),
                       Layout{pane});
}

/// The answer gets most of the room, below a plot in which to select or to see what it has found.
void addMeasurementPage(Arrangement& arrangement, const Request& request, size_t index) {
    const Analysis* analysis = findAnalysis(request.name);
    const bool findsEvents = analysis != nullptr && analysis->ignoresSelection;
    const int above = enlist(arrangement, {.kind = findsEvents ? PaneKind::Spectrogram : PaneKind::Waveform});
    const int own = enlist(arrangement, {.kind = PaneKind::Measurement, .measurement = index});
    addPage(arrangement, {analysis != nullptr ? analysis->title : request.name,
                          {.parts = {{above, findsEvents ? 4.0 : 1.0}, {own, 5}}},
                          false});
}

const Pane* paneOfMeasurement(const Arrangement& arrangement, size_t index) {
    const auto found = std::ranges::find_if(arrangement.panes, [&](const Pane& pane) {
        return pane.kind == PaneKind::Measurement && pane.measurement == index;
    });
    return found == arrangement.panes.end() ? nullptr : &*found;
}

void tidyPages(Settings& settings) {
    Arrangement& arrangement = settings.arrangement;
    std::set<int> placed;
    std::set<size_t> measured;
    const auto wanted = [&](int id) {
        const Pane* pane = arrangement.pane(id);
        if (pane != nullptr && pane->kind == PaneKind::Measurement &&
            (pane->measurement >= settings.measurements.size() || !measured.insert(pane->measurement).second))
            return false;
        return pane != nullptr && placed.insert(id).second;
    };
    for (auto page = arrangement.pages.begin(); page != arrangement.pages.end();)
        page = prune(page->layout, wanted) ? page + 1 : arrangement.pages.erase(page);
    std::erase_if(arrangement.panes, [&](const Pane& pane) { return !placed.contains(pane.id); });
    if (arrangement.pages.empty())
        arrangement = standardArrangement();
    for (size_t index = 0; index < settings.measurements.size(); ++index)
        if (!measured.contains(index))
            addMeasurementPage(arrangement, settings.measurements[index], index);
}

} // namespace

const Pane* Arrangement::pane(int id) const {
    const auto found = std::ranges::find(panes, id, &Pane::id);
    return found == panes.end() ? nullptr : &*found;
}

Pane* Arrangement::pane(int id) {
    return const_cast<Pane*>(std::as_const(*this).pane(id));
}

Arrangement standardArrangement() {
    return {{{0, PaneKind::Waveform}, {1, PaneKind::Spectrogram}, {2, PaneKind::Spectrum}},
            {{"Signal", {.parts = {{0, 16}, {1, 42}, {2, 42}}}}}};
}

std::vector<int> panesIn(const Layout& layout) {
    if (layout.parts.empty())
        return {layout.pane};
    std::vector<int> panes;
    for (const Layout& part : layout.parts)
        std::ranges::copy(panesIn(part), std::back_inserter(panes));
    return panes;
}

size_t pageOf(const Arrangement& arrangement, int pane) {
    const auto holdsIt = [&](const Page& page) { return std::ranges::count(panesIn(page.layout), pane) > 0; };
    return std::ranges::find_if(arrangement.pages, holdsIt) - arrangement.pages.begin();
}

int enlist(Arrangement& arrangement, Pane pane) {
    pane.id = 0;
    for (const Pane& other : arrangement.panes)
        pane.id = std::max(pane.id, other.id + 1);
    return arrangement.panes.emplace_back(std::move(pane)).id;
}

Pane measurementPane(Workspace& workspace, const Request& request) {
    workspace.settings.measurements.push_back(request);
    return {.kind = PaneKind::Measurement, .measurement = workspace.settings.measurements.size() - 1};
}

void addPage(Arrangement& arrangement, Page page) {
    const std::string wanted = page.name;
    for (int number = 2; std::ranges::count(arrangement.pages, page.name, &Page::name) > 0; ++number)
        page.name = wanted + ' ' + std::to_string(number);
    arrangement.pages.push_back(std::move(page));
}

void placeBeside(Workspace& workspace, int pane, int other, Side side) {
    Arrangement& arrangement = workspace.settings.arrangement;
    if (pane == other || find(arrangement, other) == nullptr)
        return;
    lift(arrangement, pane);
    split(*find(arrangement, other), pane, side);
    focusOn(workspace, pane);
}

void moveToPage(Workspace& workspace, int pane, size_t page) {
    Arrangement& arrangement = workspace.settings.arrangement;
    lift(arrangement, pane);
    if (page < arrangement.pages.size())
        split(arrangement.pages[page].layout, pane, Side::Below);
    else
        addPage(arrangement, {"Page", {pane}, false});
    focusOn(workspace, pane);
}

void swapPanes(Workspace& workspace, int pane, int other) {
    Layout* first = find(workspace.settings.arrangement, pane);
    Layout* second = find(workspace.settings.arrangement, other);
    if (first == nullptr || second == nullptr)
        return;
    std::swap(first->pane, second->pane);
    focusOn(workspace, pane);
}

void replacePane(Workspace& workspace, int pane, Pane other) {
    Arrangement& arrangement = workspace.settings.arrangement;
    Layout* place = find(arrangement, pane);
    if (place == nullptr)
        return;
    place->pane = enlist(arrangement, std::move(other));
    workspace.focus.pane = place->pane;
    closePanes(workspace, {pane});
}

void closePanes(Workspace& workspace, const std::vector<int>& panes) {
    Arrangement& arrangement = workspace.settings.arrangement;
    std::vector<Request>& requests = workspace.settings.measurements;
    for (const int id : panes) {
        const Pane* pane = arrangement.pane(id);
        if (pane != nullptr && pane->kind == PaneKind::Measurement && pane->measurement < requests.size()) {
            const size_t index = pane->measurement;
            requests.erase(requests.begin() + ptrdiff_t(index));
            for (Pane& later : arrangement.panes)
                later.measurement -= later.measurement > index ? 1 : 0;
        }
        std::erase_if(arrangement.panes, [&](const Pane& each) { return each.id == id; });
    }
    tidy(workspace);
}

void focusOn(Workspace& workspace, int pane) {
    if (workspace.focus.pane != pane)
        workspace.focus = {workspace.focus.page, pane};
    tidy(workspace);
}

void showMeasurement(Workspace& workspace, const Request& request) {
    std::vector<Request>& requests = workspace.settings.measurements;
    const size_t index = std::ranges::find(requests, request) - requests.begin();
    if (index == requests.size())
        requests.push_back(request);
    tidy(workspace);
    focusOn(workspace, paneOfMeasurement(workspace.settings.arrangement, index)->id);
}

void tidy(Workspace& workspace) {
    Arrangement& arrangement = workspace.settings.arrangement;
    tidyPages(workspace.settings);
    for (Pane& pane : arrangement.panes)
        std::erase_if(pane.channels, [&](ChannelRef channel) { return !workspace.contains(channel.file); });
    std::erase_if(workspace.view.own,
                  [&](const auto& range) { return arrangement.pane(range.first.first) == nullptr; });

    Focus& focus = workspace.focus;
    if (const size_t page = pageOf(arrangement, focus.pane); page < arrangement.pages.size()) {
        focus.page = page;
        return;
    }
    const size_t page = std::min(focus.page, arrangement.pages.size() - 1);
    focus = {page, leadingPane(arrangement, page)};
}

int leadingPane(const Arrangement& arrangement, size_t page) {
    const std::vector<int> panes = panesIn(arrangement.pages.at(page).layout);
    // A waveform is mostly there to select in, unless it is of all channels.
    if (const Pane& first = *arrangement.pane(panes.front());
        first.kind == PaneKind::Waveform && first.wholeFile)
        return first.id;
    for (const PaneKind kind : {PaneKind::Measurement, PaneKind::Spectrogram, PaneKind::Spectrum})
        for (const int id : panes)
            if (arrangement.pane(id)->kind == kind)
                return id;
    return panes.front();
}

} // namespace sidelobe
