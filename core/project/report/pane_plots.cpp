#include "core/project/report/pane_plots.h"

#include "core/analyses/run.h"
#include "core/present/linear_levels.h"
#include "core/present/result_figure.h"
#include "core/present/result_text.h"
#include "core/project/pane_looks.h"
#include "core/spectra/labels.h"
#include "core/view/scatter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

constexpr int64_t plotColumns = 900;
constexpr int64_t plotRows = 200;
constexpr size_t mostLanes = 8;

Result resultOf(Backend& backend, Drawn& drawn, const std::string& name, Parameters more,
                const Control& control) {
    const Origin& origin = drawn.origin;
    if (analysisNamed(name).fixedFrames)
        more.merge(parametersOf(origin.settings, analysisNamed(name).settings));
    const Scope scope{.file = origin.file,
                      .channels = {&origin.channel, 1},
                      .selection = selectionOf(origin.channel, origin.range)};
    Result result = run(backend, scope, {name, more}, control).front();
    drawn.report.add(result.report);
    return result;
}

/// The part of the selection that a zoom shows, or all of it if that is none.
SampleRange zoomedRange(const View& view, const Pane& pane, const Drawn& drawn) {
    const auto own = view.own.find({pane.id, "time"});
    const SampleRange whole = drawn.origin.range;
    if (pane.linksTime ? !view.seconds : own == view.own.end())
        return whole;
    const Interval seconds = pane.linksTime ? *view.seconds : own->second;
    const auto sampleAt = [&](double time) {
        return int64_t(std::clamp((time - drawn.startSeconds) * drawn.origin.channel.rateOrOne(),
                                  double(whole.first), double(whole.end)));
    };
    const SampleRange part{sampleAt(seconds.low), sampleAt(seconds.high)};
    return part.count() > 1 ? part : whole;
}

/// The least and the greatest sample of each column.
PlotPane waveformOf(Backend& backend, Drawn& drawn, const Control& control) {
    const Origin& origin = drawn.origin;
    const Channel& channel = origin.channel;
    const FramesJob job{.source = channel.source,
                        .precision = origin.settings.precision,
                        .envelopeEdges = evenEdges(origin.range.first, origin.range.end,
                                                   std::min(2 * plotColumns, origin.range.count()))};
    const FramesResult result = runFrames(backend, job, control);
    drawn.report.add(result.report);
    PlotPane pane{.x = {"Time", timeUnit(channel)},
                  .y = {"Value", channel.unit},
                  .title = "Waveform of " + channel.name};
    const int parts = channel.source.parts();
    for (int part = 0; part < parts; ++part) {
        PlotTrace trace{.name = parts == 1 ? channel.name : part == 0 ? "I" : "Q", .colour = part};
        for (int64_t column = 0; column < job.envelopeColumns(); ++column) {
            const auto extremes = result.envelope().subspan((column * parts + part) * 2, 2);
            trace.x.insert(trace.x.end(), 2, double(job.envelopeEdges[column]) / channel.rateOrOne());
            trace.y.insert(trace.y.end(), extremes.begin(), extremes.end());
        }
        pane.traces.push_back(std::move(trace));
    }
    return pane;
}

std::vector<PlotPane> plotsOf(const Result& result, const Pane& pane, const std::string& title) {
    std::vector<PlotPane> plots = panesOf(result);
    for (PlotPane& plot : plots) {
        plot.title = title;
        if (pane.display.linear)
            makeLinear(plot, result);
    }
    return plots;
}

std::vector<PlotPane> spectrogramOf(Backend& backend, const Pane& pane, Drawn& drawn, bool zoomsIn,
                                    const Control& control) {
    const Origin& origin = drawn.origin;
    const FramesJob job = frame(origin.channel, origin.range, origin.settings).job;
    if (job.grid.count < 2)
        return {};
    const Parameters cells{{"columns", std::to_string(std::min(plotColumns, job.grid.count))},
                           {"rows", std::to_string(std::min(plotRows * (zoomsIn ? 20 : 1), job.bins()))}};
    return plotsOf(resultOf(backend, drawn, "spectrogram", cells, control), pane,
                   "Spectrogram of " + origin.channel.name);
}

std::vector<PlotPane> spectraOf(Backend& backend, const Pane& pane, Drawn& drawn, const Control& control) {
    static constexpr std::array holds{"mean", "max", "min"};
    const std::string& name = drawn.origin.channel.name;
    std::vector<PlotPane> plots = plotsOf(*drawn.spectrum, pane, "Spectrum of " + name);
    for (size_t pool = 0; pool < holds.size() && pane.kind == PaneKind::Spectrum; ++pool) {
        if (!pane.display.extraTraces.at(pool) || Pool(pool) == drawn.origin.settings.average)
            continue;
        PlotTrace trace =
            plotsOf(resultOf(backend, drawn, "spectrum", {{"average", holds[pool]}}, control), pane, "")
                .front()
                .traces.front();
        trace.name = fmt::format("{}, {}", name, holds[pool]);
        trace.colour = int(plots.front().traces.size());
        plots.front().traces.push_back(std::move(trace));
    }
    return plots;
}

/// Those with the same axes become one.
std::vector<PlotPane> overlaid(std::vector<PlotPane> plots, const std::string& title) {
    std::vector<PlotPane> joined;
    for (PlotPane& plot : plots) {
        const auto same = std::ranges::find_if(joined, [&](const PlotPane& other) {
            return other.x.unit == plot.x.unit && other.y.unit == plot.y.unit;
        });
        if (same == joined.end()) {
            joined.push_back(std::move(plot));
            continue;
        }
        same->title = title;
        same->markers.clear();
        for (PlotTrace& trace : plot.traces) {
            trace.colour = int(same->traces.size());
            same->traces.push_back(std::move(trace));
        }
    }
    return joined;
}

/// A row for each of the spectra that have the first one's bins and unit.
PlotPane mapOf(const PlotPane& spectra, bool fromMedian) {
    const std::vector<double>& bins = spectra.traces.front().x;
    std::vector<const PlotTrace*> rows;
    for (const PlotTrace& trace : spectra.traces)
        if (trace.x == bins)
            rows.push_back(&trace);
    const double half = bins.size() < 2 ? 0.5 : (bins[1] - bins[0]) / 2;
    PlotImage image{std::ssize(bins),
                    std::ssize(rows),
                    bins.front() - half,
                    bins.back() + half,
                    -0.5,
                    double(rows.size()) - 0.5,
                    {},
                    fromMedian ? PlotAxis{"From the median", "dB"} : spectra.y};
    for (size_t bin = 0; bin < bins.size(); ++bin) {
        std::vector<double> known;
        for (const PlotTrace* row : rows)
            if (std::isfinite(row->y[bin]))
                known.push_back(row->y[bin]);
        std::ranges::sort(known);
        const double median =
            fromMedian && !known.empty() ? (known[known.size() / 2] + known[(known.size() - 1) / 2]) / 2 : 0;
        for (const PlotTrace* row : rows)
            image.values.push_back(row->y[bin] - median);
    }
    return {.x = spectra.x,
            .y = {"Channel, in their order"},
            .image = std::move(image),
            .title = fmt::format("Spectra of {} to {}", rows.front()->name, rows.back()->name)};
}

PlotPane xyOf(std::span<const Drawn> channels, const Control& control) {
    const Drawn& x = channels.front();
    const bool complex = x.origin.channel.source.complex;
    const Drawn& y = complex || channels.size() < 2 ? x : channels[1];
    const auto [across, up] =
        pairedRanges(x.origin.channel, complex || &y != &x ? &y.origin.channel : nullptr,
                     y.startSeconds - x.startSeconds, x.origin.range);
    return {.x = {complex ? "I" : x.origin.channel.name, x.origin.channel.unit},
            .y = {complex ? "Q" : y.origin.channel.name, y.origin.channel.unit},
            .image = scatterOf(x.origin.channel, across.first, y.origin.channel, up.first, across.count(),
                               control),
            .title = "X against Y"};
}

DocumentTable channelTableOf(std::span<const Drawn> channels) {
    std::vector<std::vector<Cell>> rows;
    for (const Drawn& each : channels)
        rows.push_back({{each.origin.channel.name},
                        {fmt::format("{:.6g} {}", each.rms, each.origin.channel.unit)},
                        {strongestToneText(*each.spectrum)}});
    return tableOf({"Channel", "RMS", "Strongest tone"}, rows);
}

/// The user's markers, in place of those on the strongest peaks.
void mark(PlotPane& plot, std::span<const double> places, char letter) {
    if (!places.empty())
        plot.markers.clear();
    for (const double place : places)
        plot.markers.push_back(
            {place, NAN,
             fmt::format("{}{}\n{}", letter, plot.markers.size() + 1, quantityText(place, plot.x.unit, 7))});
}

} // namespace

std::string strongestToneText(const Result& spectrum) {
    const ResultTable& peaks = spectrum.tables.front();
    if (peaks.rows.empty())
        return "none";
    // Each row begins with the frequency and the amplitude.
    const std::vector<double>& values = peaks.rows.front().values;
    return fmt::format("{} at {}", valueText(peaks.columns[1], values[1]),
                       valueText(peaks.columns[0], values[0]));
}

void compute(Backend& backend, const Workspace& workspace, const Pane& pane, Drawn& drawn,
             const Control& control) {
    if (pane.kind == PaneKind::XY)
        return;
    if (pane.kind == PaneKind::Waveform || pane.kind == PaneKind::Spectrogram) {
        drawn.origin.range = zoomedRange(workspace.view, pane, drawn);
        const bool zoomsIn = pane.display.logFrequency ||
                             (pane.linksFrequency ? workspace.view.frequenciesHz.has_value()
                                                  : workspace.view.own.contains({pane.id, "frequency"}));
        drawn.plots = pane.kind == PaneKind::Waveform ? std::vector{waveformOf(backend, drawn, control)}
                                                      : spectrogramOf(backend, pane, drawn, zoomsIn, control);
        for (PlotPane& plot : drawn.plots)
            delay(plot, drawn.startSeconds);
        return;
    }
    if (!drawn.spectrum)
        drawn.spectrum = resultOf(backend, drawn, "spectrum", {}, control);
    if (pane.kind == PaneKind::ChannelTable)
        drawn.rms = resultOf(backend, drawn, "waveform", {}, control).readings.front().value;
    else
        drawn.plots = spectraOf(backend, pane.kind == PaneKind::Spectrum ? pane : Pane{.kind = pane.kind},
                                drawn, control);
}

void compose(PanePicture& picture, const Workspace& workspace, std::vector<Drawn> channels,
             const Control& control) {
    const Pane& pane = picture.pane;
    std::vector<PlotPane>& plots = picture.plots;
    for (Drawn& each : channels) {
        picture.report.add(each.report);
        std::ranges::move(each.plots, std::back_inserter(plots));
        if (!each.problem.empty())
            picture.problems.push_back(each.origin.channel.name + ": " + each.problem);
    }
    std::erase_if(channels, [](const Drawn& each) { return !each.problem.empty(); });
    if (channels.empty())
        return;
    if (pane.kind == PaneKind::ChannelTable) {
        picture.tables = {channelTableOf(channels)};
    } else if (pane.kind == PaneKind::XY) {
        try {
            plots = {xyOf(channels, control)};
        } catch (const Error& error) {
            picture.problems.push_back(fmt::format("X against Y is not drawn. {}", error.what()));
        }
    } else if (pane.kind == PaneKind::Waveform) {
        if (pane.display.overlaid || plots.size() > mostLanes)
            plots = overlaid(std::move(plots), "Waveforms");
        for (PlotPane& plot : plots)
            mark(plot, workspace.markersSeconds, 'T');
    } else if (pane.kind != PaneKind::Spectrogram) {
        plots = overlaid(std::move(plots), "Spectra");
        for (PlotPane& plot : plots) {
            if (pane.kind == PaneKind::ChannelMap)
                plot = mapOf(plot, pane.display.difference);
            else
                mark(plot, workspace.markersHz, 'M');
        }
        // A level of noise means nothing without its bandwidth.
        if (pane.kind == PaneKind::Spectrum)
            picture.remark = summaryText(*channels.front().spectrum);
    }
}

} // namespace sidelobe
