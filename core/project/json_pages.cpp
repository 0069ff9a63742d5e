#include "core/project/json_pages.h"

#include "core/base/error.h"
#include "core/project/arranging.h"
#include "core/project/json_channels.h"

#include <algorithm>

namespace sidelobe {

namespace json {
namespace {

constexpr size_t mostPanes = 1000;
constexpr std::array<const char*, 3> traceNames{"mean", "max", "min"};
constexpr std::array<std::pair<const char*, bool PaneDisplay::*>, 9> flags{
    {{"log_frequency", &PaneDisplay::logFrequency},
     {"persistence", &PaneDisplay::persistence},
     {"difference", &PaneDisplay::difference},
     {"linear", &PaneDisplay::linear},
     {"overlaid", &PaneDisplay::overlaid},
     {"size_follows_zoom", &PaneDisplay::sizeFollowsZoom},
     {"in_report", &PaneDisplay::inReport},
     {"plot", &PaneDisplay::plot},
     {"tables", &PaneDisplay::tables}}};

Json displayToJson(const PaneDisplay& display) {
    Json extraTraces = Json::array();
    for (size_t pool = 0; pool < traceNames.size(); ++pool)
        if (display.extraTraces[pool])
            extraTraces.push(traceNames[pool]);
    Json plots = Json::array();
    for (const std::string& name : display.plots)
        plots.push(name);
    Json object = Json::object({{"color_map", display.colorMap},
                                {"color_range_db", from(display.colorRangeDb)},
                                {"extra_traces", extraTraces},
                                {"plots", plots}});
    for (const auto& [key, flag] : flags)
        object.set(key, display.*flag);
    return object;
}

PaneDisplay toDisplay(const Json& value) {
    PaneDisplay display{.colorMap = toText(value["color_map"], PaneDisplay().colorMap),
                        .colorRangeDb = toInterval(value["color_range_db"])};
    for (size_t pool = 0; pool < traceNames.size(); ++pool)
        display.extraTraces[pool] =
            std::ranges::count(value["extra_traces"].itemsOrNone(), Json(traceNames[pool])) > 0;
    for (const auto& [key, flag] : flags)
        display.*flag = value[key].booleanOr(display.*flag);
    for (const Json& name : value["plots"].itemsOrNone())
        display.plots.push_back(toText(name));
    return display;
}

Json paneToJson(const Pane& pane, const Workspace& workspace) {
    Json channels = Json::array();
    for (const ChannelRef channel : pane.channels)
        channels.push(from(channel, workspace));
    Json ranges = Json::object();
    for (const auto& [axis, range] : workspace.view.own)
        if (axis.first == pane.id)
            ranges.set(axis.second, from(range));
    return Json::object(
        {{"pane", paneTypes.at(size_t(pane.kind)).name},
         {"channels", !pane.channels.empty() ? channels : Json(pane.wholeFile ? "all" : "chosen")},
         {"measurement", pane.kind == PaneKind::Measurement ? Json(int64_t(pane.measurement)) : Json()},
         {"analysis", pane.analysis ? from(*pane.analysis) : Json()},
         {"display", displayToJson(pane.display)},
         {"links_time", pane.linksTime},
         {"links_frequency", pane.linksFrequency},
         {"ranges", ranges},
         {"markers", pane.markers},
         {"current", pane.id == workspace.focus.pane}});
}

int readPane(const Json& value, Workspace& workspace) {
    const std::string name = toText(value["pane"]);
    const auto type =
        std::ranges::find_if(paneTypes, [&](const PaneType& each) { return each.name == name; });
    if (type == paneTypes.end())
        throw Error(ErrorKind::Usage, "It has a pane of the unknown kind \"" + name + "\".");
    if (workspace.settings.arrangement.panes.size() == mostPanes)
        throw Error(ErrorKind::Usage, "It has more than " + std::to_string(mostPanes) + " panes.");
    Pane pane{.kind = type->kind,
              .wholeFile = value["channels"] == Json("all"),
              .measurement = size_t(value["measurement"].integerOr(0)),
              .display = toDisplay(value["display"]),
              .linksTime = value["links_time"].booleanOr(true),
              .linksFrequency = value["links_frequency"].booleanOr(true)};
    for (const Json& item : value["channels"].itemsOrNone())
        if (const std::optional<ChannelRef> channel = toChannelRef(item, workspace))
            pane.channels.push_back(*channel);
    for (const Json& marker : value["markers"].itemsOrNone())
        pane.markers.push_back(marker.numberOr(0));
    if (value["analysis"].isObject())
        pane.analysis = toAnalysisSettings(value["analysis"]);
    const int id = enlist(workspace.settings.arrangement, std::move(pane));
    for (const auto& [axis, item] : value["ranges"].members())
        if (const std::optional<Interval> range = toInterval(item))
            workspace.view.own[{id, axis}] = *range;
    if (value["current"].booleanOr(false))
        workspace.focus.pane = id;
    return id;
}

Json layoutToJson(const Layout& layout, const Workspace& workspace) {
    Json parts = Json::array();
    for (const Layout& part : layout.parts)
        parts.push(layoutToJson(part, workspace));
    Json object = Json::object({{"share", layout.share}});
    if (layout.parts.empty())
        object.update(paneToJson(*workspace.settings.arrangement.pane(layout.pane), workspace));
    else
        object.set(layout.sideBySide ? "row" : "column", parts);
    return object;
}

Layout readLayout(const Json& value, Workspace& workspace) {
    Layout layout{.share = std::clamp(value["share"].numberOr(1), 1e-6, 1e6),
                  .sideBySide = value.contains("row")};
    for (const Json& part : value[layout.sideBySide ? "row" : "column"].itemsOrNone())
        layout.parts.push_back(readLayout(part, workspace));
    if (value.contains("pane") && layout.parts.empty())
        layout.pane = readPane(value, workspace);
    return layout;
}

void readStandardPage(const Json& root, Workspace& workspace) {
    const PaneDisplay display = toDisplay(root["display"]);
    tidy(workspace);
    for (Pane& pane : workspace.settings.arrangement.panes) {
        pane.display = display;
        const bool isSpectrum = pane.kind == PaneKind::Spectrum;
        const auto range = toInterval(root["view"][isSpectrum ? "level_db" : "amplitude"]);
        if (range && (isSpectrum || pane.kind == PaneKind::Waveform))
            workspace.view.own[{pane.id, !isSpectrum          ? "amplitude"
                                         : display.difference ? "difference"
                                                              : "level"}] = *range;
    }
}

} // namespace

Json pagesOf(const Workspace& workspace) {
    Json pages = Json::array();
    for (const Page& page : workspace.settings.arrangement.pages)
        pages.push(Json::object({{"name", page.name},
                                 {"tables", page.tables},
                                 {"layout", layoutToJson(page.layout, workspace)}}));
    return pages;
}

void readPages(const Json& root, Workspace& workspace) {
    const std::vector<Json> pages = root["pages"].itemsOrNone();
    if (pages.empty()) {
        readStandardPage(root, workspace);
        return;
    }
    workspace.settings.arrangement = {};
    workspace.focus = {0, -1};
    for (const Json& page : pages)
        workspace.settings.arrangement.pages.push_back({toText(page["name"], "Page"),
                                                        readLayout(page["layout"], workspace),
                                                        page["tables"].booleanOr(true)});
    tidy(workspace);
}

} // namespace json

} // namespace sidelobe
