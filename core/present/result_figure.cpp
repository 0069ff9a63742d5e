#include "core/present/result_figure.h"

#include "core/present/result_text.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t maxMarkers = 40;

/// The points of the trace that lie in a band, or else the nearest. None if the band is off the trace.
std::pair<ptrdiff_t, ptrdiff_t> pointsIn(const PlotTrace& trace, Interval bandHz) {
    if (trace.x.empty() || bandHz.high < trace.x.front() || bandHz.low > trace.x.back())
        return {};
    const ptrdiff_t first = std::ranges::lower_bound(trace.x, bandHz.low) - trace.x.begin();
    const ptrdiff_t end = std::ranges::upper_bound(trace.x, bandHz.high) - trace.x.begin();
    if (end > first)
        return {first, end};
    const bool lowerIsNearer = bandHz.center() - trace.x[first - 1] < trace.x[first] - bandHz.center();
    return lowerIsNearer ? std::pair{first - 1, first} : std::pair{first, first + 1};
}

/// Redraws the marked bands in another colour, and labels each mark at its highest point.
void addMarks(PlotPane& pane, const std::vector<Mark>& marks) {
    const PlotTrace& whole = pane.traces.front();
    PlotTrace counted{"Measured bands", whole.x, std::vector<double>(whole.x.size(), NAN), 1};
    bool anyBand = false;
    for (const Mark& mark : marks) {
        const auto [first, end] = pointsIn(whole, mark.frequenciesHz.value());
        if (first == end)
            continue;
        const auto levels = whole.y.begin();
        const ptrdiff_t top = std::max_element(levels + first, levels + end) - levels;
        if (!mark.label.empty() && pane.markers.size() < maxMarkers && std::isfinite(whole.y[top]))
            pane.markers.push_back({whole.x[top], whole.y[top], mark.label});
        if (mark.frequenciesHz->size() > 0) {
            std::copy(levels + first, levels + end, counted.y.begin() + first);
            anyBand = true;
        }
    }
    if (anyBand)
        pane.traces.push_back(std::move(counted));
}

PlotPane paneOf(const Result& result) {
    if (!result.spectrum || !result.plot.x.label.empty())
        return result.plot;
    PlotPane pane = spectrumPane(result.spectrum->origin.channel, result.spectrum->spectrum);
    pane.x.logarithmic = result.plot.x.logarithmic;
    PlotTrace& trace = pane.traces.front();
    if (result.plottedHz) {
        const auto [first, end] = pointsIn(trace, *result.plottedHz);
        trace.x = {trace.x.begin() + first, trace.x.begin() + end};
        trace.y = {trace.y.begin() + first, trace.y.begin() + end};
    }
    addMarks(pane, result.allMarks());
    pane.traces.insert(pane.traces.end(), result.plot.traces.begin(), result.plot.traces.end());
    pane.markers.insert(pane.markers.end(), result.plot.markers.begin(), result.plot.markers.end());
    return pane;
}

/// Adds the first trace of each pane, named for its channel.
void overlay(std::vector<PlotPane>& panes, const Result& result, int colour) {
    std::vector<PlotPane> own = panesOf(result);
    for (size_t index = 0; index < own.size(); ++index) {
        PlotPane& pane = own[index];
        if (pane.image || !pane.grids.empty()) {
            pane.y.label += ", " + result.channelName;
            panes.push_back(std::move(pane));
            continue;
        }
        if (index == panes.size())
            panes.push_back({pane.x, pane.y, {}, pane.markers});
        if (pane.x.unit != panes[index].x.unit)
            throw Error(ErrorKind::Usage,
                        fmt::format("Channel \"{}\" has another axis, so it needs a picture of its own.",
                                    result.channelName));
        PlotTrace& trace = panes[index].traces.emplace_back(std::move(pane.traces.front()));
        trace.name =
            result.channelName + (pane.y.unit == panes[index].y.unit ? "" : " (" + pane.y.unit + ")");
        trace.colour = colour;
    }
}

std::string readingsText(const Result& result) {
    constexpr size_t maxReadings = 7;
    std::string text;
    for (size_t index = 0; index < std::min(result.readings.size(), maxReadings); ++index)
        if (const auto& [quantity, value] = result.readings[index]; !std::isnan(value))
            text += fmt::format("{}{} {}", text.empty() ? "\n" : ", ", quantity.label,
                                valueText(quantity, value));
    return text;
}

} // namespace

std::vector<PlotPane> panesOf(const Result& result) {
    std::vector<PlotPane> panes = result.panes ? result.panes() : std::vector{paneOf(result)};
    panes.insert(panes.end(), result.panesBelow.begin(), result.panesBelow.end());
    std::erase_if(panes, [](const PlotPane& pane) { return pane.traces.empty() && !pane.image; });
    return panes;
}

Figure figureOf(std::span<const Result> results) {
    const Result& first = results.front();
    const std::string title = fmt::format("{} of {}", first.title, toUtf8(first.origin.file.filename()));
    const std::string verdict = verdictSuffix(verdictsOf(results));
    if (results.size() == 1)
        return {title + ", " + first.subject + verdict, summaryText(first) + readingsText(first),
                panesOf(first)};
    const bool alike = std::ranges::all_of(results, [summary = summaryText(first)](const Result& result) {
        return summaryText(result) == summary;
    });
    const std::string source =
        first.channelName == first.origin.channel.name ? "" : ", from " + channelText(first.origin.channel);
    Figure figure{title + source + verdict, (alike ? "" : first.channelName + ": ") + summaryText(first)};
    for (size_t index = 0; index < results.size(); ++index)
        overlay(figure.panes, results[index], int(index));
    return figure;
}

} // namespace sidelobe
