#include "core/project/batch/batch_plots.h"

#include "core/project/batch/outliers.h"
#include "core/project/batch/plot_parts.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t mostInBand = 200;
constexpr int greyColour = -2;

/// From the lowest to the highest level, on the frequencies of the first.
PlotTrace bandOf(const Summary& summary, const ResultStore& store, std::span<const uint32_t> rows,
                 const Control& control) {
    PlotTrace band{.colour = greyColour};
    const size_t count = std::min(rows.size(), mostInBand);
    for (size_t at = 0; at < count; ++at) {
        control.advance(double(at) / double(count));
        const PlotTrace own = spectrumOf(summary, store, rows[at * rows.size() / count]);
        if (band.x.empty()) {
            band.x = own.x;
            band.y = band.lowY = std::vector<double>(own.x.size(), NAN);
        }
        if (own.x.size() < 2)
            continue;
        const double perHertz = 1 / (own.x[1] - own.x[0]);
        for (size_t bin = 0; bin < band.x.size(); ++bin) {
            const double place = (band.x[bin] - own.x[0]) * perHertz + 0.5;
            if (place >= 0 && place < double(own.y.size()) && std::isfinite(own.y[size_t(place)])) {
                band.y[bin] = std::fmax(band.y[bin], own.y[size_t(place)]);
                band.lowY[bin] = std::fmin(band.lowY[bin], own.y[size_t(place)]);
            }
        }
    }
    band.name = count < rows.size() ? fmt::format("{} of the other {}", count, rows.size())
                                    : fmt::format("the other {}", count);
    return band;
}

} // namespace

std::optional<uint32_t> BatchPlot::rowAt(double x, double y, double xUnit, double yUnit) const {
    if (pane.image)
        return imageRows.at(cellAlong(y, pane.image->bottom, pane.image->top, pane.image->rows));
    std::optional<uint32_t> nearest;
    double least = HUGE_VAL;
    const auto offer = [&](const Point& point) {
        if (const double distance = std::hypot((point.x - x) / xUnit, (point.y - y) / yUnit);
            distance < least) {
            least = distance;
            nearest = point.row;
        }
    };
    std::ranges::for_each(points, offer);
    for (size_t trace = 0; trace < traceRows.size(); ++trace)
        for (size_t at = 0; traceRows[trace] && at < pane.traces[trace].x.size(); ++at)
            offer({pane.traces[trace].x[at], pane.traces[trace].y[at], *traceRows[trace]});
    return nearest;
}

BatchPlot spectraPlot(const Summary& summary, const ChannelKind& kind, const Path& folder,
                      std::optional<uint32_t> chosen, const Control& control) {
    const ResultStore store(folder, digestOf(summary.settings));
    std::vector<uint32_t> notable = oddestOf(summary, kind.rows);
    std::vector<uint32_t> others;
    for (const uint32_t row : kind.rows)
        if (const SummaryRow& own = summary.rows[row]; !own.outlier && !own.values.empty())
            (own.status == Status::Fail || kind.rows.size() <= mostNamed ? notable : others).push_back(row);
    const std::vector<uint32_t> named = namedRows(kind, chosen, notable);
    std::ranges::copy_if(notable, std::back_inserter(others),
                         [&](uint32_t row) { return !summary.rows[row].outlier; });
    std::erase_if(others, [&](uint32_t row) { return std::ranges::count(named, row) > 0; });

    BatchPlot plot{{.x = {"Frequency", kind.frequencyUnit},
                    .y = {"Level", "dB re 1 " + kind.levelUnit},
                    .title = "Spectra"}};
    if (PlotTrace band = bandOf(summary, store, others, control); !band.x.empty()) {
        // A band of one has no width.
        if (others.size() == 1)
            band.lowY.clear();
        plot.pane.traces.push_back(std::move(band));
        plot.traceRows.emplace_back();
    }
    for (size_t place = named.size(); place-- > 0;) {
        const uint32_t row = named[place];
        PlotTrace trace = spectrumOf(summary, store, row);
        if (trace.x.empty())
            continue;
        trace.name = shortName(summary, row);
        trace.colour = row == chosen ? 0 : int(place) + (named.front() == chosen ? 0 : 1);
        if (const std::vector<crowd::Deviation>& findings = summary.rows[row].findings; !findings.empty()) {
            const crowd::Deviation& first = findings.front();
            const double level = trace.y[cellAlong(summary.rows[row].axis.binAt(first.frequencyHz) + 0.5, 0,
                                                   double(trace.y.size()), std::ssize(trace.y))];
            if (std::isfinite(level))
                plot.pane.markers.push_back(
                    {first.frequencyHz, level, fmt::format("{}\n{:+.1f} dB", trace.name, first.db)});
        }
        plot.pane.traces.push_back(std::move(trace));
        plot.traceRows.emplace_back(row);
    }
    return plot;
}

} // namespace sidelobe
