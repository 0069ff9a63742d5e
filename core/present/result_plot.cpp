// A result as a picture.

#include "core/present/presentation.h"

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
    PlotTrace counted{"Counted", whole.x, std::vector<double>(whole.x.size(), NAN), 1};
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

} // namespace

PlotPane paneOf(const MeasurementResult& result) {
    if (!result.spectrum || !result.plot.x.label.empty())
        return result.plot;
    PlotPane pane = spectrumPlot({&*result.spectrum, 1}, 0).panes.front();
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

Figure figureOf(const MeasurementResult& result) {
    constexpr size_t maxReadings = 7;
    std::string readings;
    for (size_t index = 0; index < std::min(result.readings.size(), maxReadings); ++index) {
        const auto& [quantity, value] = result.readings[index];
        readings +=
            fmt::format("{}{} {}", index == 0 ? "\n" : ", ", quantity.label, valueText(quantity, value));
    }
    return {fmt::format("{} of {}, {}{}", result.title, toUtf8(result.origin.file.filename()),
                        channelText(result.origin.channel), verdictSuffix(result)),
            summaryText(result) + readings,
            {paneOf(result)}};
}

} // namespace sidelobe
