#include "core/project/batch/batch_plots.h"

#include "core/project/batch/outliers.h"

#include <QDateTime>
#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

constexpr size_t mostNamed = 4;
constexpr size_t mostInBand = 200;
constexpr int64_t mostMapColumns = 512;
constexpr int64_t mostMapRows = 100;
constexpr int greyColour = -2;
constexpr int outlierColour = 7;

std::string shortName(const Summary& summary, uint32_t row) {
    const uint32_t file = summary.rows[row].file;
    return fmt::format("{}: {}", file + 1, toUtf8(pathFromUtf8(summary.files[file].name).filename()));
}

/// The chosen row, if it is of the kind, and then the first few of the others.
std::vector<uint32_t> namedRows(const ChannelKind& kind, std::optional<uint32_t> chosen,
                                std::vector<uint32_t> others) {
    others.resize(std::min(others.size(), mostNamed));
    if (chosen && std::ranges::binary_search(kind.rows, *chosen)) {
        std::erase(others, *chosen);
        others.insert(others.begin(), *chosen);
    }
    return others;
}

/// In decibels. Empty if the row has none.
PlotTrace spectrumOf(const Summary& summary, const ResultStore& store, uint32_t row) {
    PlotTrace trace;
    try {
        trace =
            store.spectrum(summary.files[summary.rows[row].file].resultName, int(summary.rows[row].channel));
    } catch (const Error&) {
        return {};
    }
    const double factor = toDecibels(std::numbers::e, summary.scale);
    for (double& level : trace.y)
        level = factor * std::log(level);
    return trace;
}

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

/// The cells of a map, over the files and the frequencies of a kind.
PlotImage emptyMap(const Summary& summary, const ChannelKind& kind, const ResultStore& store) {
    PlotImage image{.left = HUGE_VAL, .right = -HUGE_VAL};
    for (const uint32_t row : kind.rows) {
        FrequencyAxis axis = summary.rows[row].axis;
        // Results of earlier releases do not tell their axis.
        if (const PlotTrace own = axis.bins == 0 ? spectrumOf(summary, store, row) : PlotTrace();
            own.x.size() > 1)
            axis = {own.x[0], 0, own.x[1] - own.x[0], std::ssize(own.x)};
        if (axis.bins == 0)
            continue;
        image.left = std::min(image.left, axis.at(-0.5));
        image.right = std::max(image.right, axis.at(double(axis.bins) - 0.5));
        image.columns = std::max(image.columns, std::min(axis.bins, mostMapColumns));
    }
    const int64_t first = summary.rows[kind.rows.front()].file;
    const int64_t files = summary.rows[kind.rows.back()].file - first + 1;
    const int64_t filesInRow = (files + mostMapRows - 1) / mostMapRows;
    image.rows = (files + filesInRow - 1) / filesInRow;
    image.bottom = double(first) + 0.5;
    image.top = image.bottom + double(image.rows * filesInRow);
    image.values.assign(image.columns * image.rows, NAN);
    return image;
}

int64_t cellAlong(double value, double low, double high, int64_t cells) {
    return int64_t(std::clamp((value - low) / (high - low) * double(cells), 0.0, double(cells - 1)));
}

void paint(PlotImage& image, int64_t line, Interval bandHz, double value) {
    const int64_t last = cellAlong(bandHz.high, image.left, image.right, image.columns);
    for (int64_t column = cellAlong(bandHz.low, image.left, image.right, image.columns); column <= last;
         ++column) {
        double& cell = image.values[column * image.rows + line];
        cell = std::fmax(cell, value);
    }
}

/// The axis of the dates, and the seconds since 1970 at its 0 and its 1.
std::pair<PlotAxis, Interval> dateAxis(const Summary& summary, const ChannelKind& kind) {
    double first = HUGE_VAL;
    double last = -HUGE_VAL;
    for (const uint32_t row : kind.rows) {
        first = std::fmin(first, summary.rows[row].date);
        last = std::fmax(last, summary.rows[row].date);
    }
    if (first > last)
        return {{"Date, which is not known"}, {0, 1}};
    constexpr std::array<std::pair<const char*, double>, 4> units{
        {{"Days", 86400}, {"Hours", 3600}, {"Minutes", 60}, {"Seconds", 1}}};
    const auto [name, seconds] = *std::find_if(
        units.begin(), units.end() - 1, [&](const auto& unit) { return last - first > 3 * unit.second; });
    const double origin = std::floor(first / seconds) * seconds;
    const QString since = QDateTime::fromSecsSinceEpoch(int64_t(origin))
                              .toUTC()
                              .toString(seconds > 3600 ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss");
    return {{fmt::format("{} since {} UTC", name, since.toStdString())}, {origin, origin + seconds}};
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

BatchPlot mapPlot(const Summary& summary, const ChannelKind& kind, const Path& folder, MapOf what,
                  std::optional<uint32_t> chosen, const Control& control) {
    const ResultStore store(folder, digestOf(summary.settings));
    BatchPlot plot{{.x = {"Frequency", kind.frequencyUnit}, .y = {"File number"}, .title = "Map"}};
    PlotImage image = emptyMap(summary, kind, store);
    if (image.columns == 0)
        return plot;
    const auto rank = [&](uint32_t row) {
        return std::pair(summary.rows[row].oddnessDb(), summary.rows[row].outlier);
    };
    std::vector<std::optional<uint32_t>> rowsOfLines(image.rows);
    double greatestDb = 10;
    for (size_t at = 0; at < kind.rows.size(); ++at) {
        control.advance(double(at) / double(kind.rows.size()));
        const uint32_t row = kind.rows[at];
        const SummaryRow& own = summary.rows[row];
        const int64_t line = cellAlong(own.file + 1.0, image.bottom, image.top, image.rows);
        if (!rowsOfLines[line] || rank(row) > rank(*rowsOfLines[line]))
            rowsOfLines[line] = row;
        if (what == MapOf::Levels) {
            const PlotTrace trace = spectrumOf(summary, store, row);
            const double halfHz = trace.x.size() > 1 ? 0.49 * (trace.x[1] - trace.x[0]) : 0;
            for (size_t bin = 0; bin < trace.x.size(); ++bin)
                paint(image, line, {trace.x[bin] - halfHz, trace.x[bin] + halfHz}, trace.y[bin]);
        } else if (own.isCompared()) {
            // The first cell tells whether the line has its ground already.
            if (std::isnan(image.values[line]))
                paint(image, line, {image.left, image.right}, 0);
            for (const crowd::Deviation& finding : own.findings)
                paint(image, line, finding.bandHz, std::abs(finding.db));
            greatestDb = std::max(greatestDb, own.oddnessDb());
        }
    }
    for (const std::optional<uint32_t>& row : rowsOfLines)
        plot.imageRows.push_back(row ? *row : plot.imageRows.back());
    image.colourBar =
        what == MapOf::Levels
            ? PlotAxis{"Level", "dB re 1 " + kind.levelUnit}
            : PlotAxis{.label = "Deviation", .unit = "dB", .range = Interval{0, std::min(greatestDb, 30.0)}};
    for (const uint32_t row : namedRows(kind, chosen, outliersOf(summary, kind, Summary::deviationColumn))) {
        const SummaryRow& own = summary.rows[row];
        plot.pane.markers.push_back(
            {own.findings.empty() ? (image.left + image.right) / 2 : own.findings.front().frequencyHz,
             own.file + 1.0, shortName(summary, row)});
    }
    plot.pane.image = std::move(image);
    return plot;
}

BatchPlot trendPlot(const Summary& summary, const ChannelKind& kind, size_t column, Against against,
                    std::optional<uint32_t> chosen) {
    const auto [dates, scale] = dateAxis(summary, kind);
    const auto pointOf = [&, scale = scale](uint32_t row) {
        const SummaryRow& own = summary.rows[row];
        return BatchPlot::Point{against == Against::File ? own.file + 1.0
                                                         : (own.date - scale.low) / scale.size(),
                                own.value(column), row};
    };
    const std::string& label = summary.columns[column].label;
    BatchPlot plot{{.x = against == Against::File ? PlotAxis{"File number"} : dates,
                    .y = {label, kind.units[column]},
                    .title = label}};
    std::ranges::transform(kind.rows, std::back_inserter(plot.points), pointOf);
    std::erase_if(plot.points, [](const BatchPlot::Point& point) { return std::isnan(point.x); });
    std::ranges::stable_sort(plot.points, {}, &BatchPlot::Point::x);

    std::vector<uint32_t> outliers = outliersOf(summary, kind, column);
    for (const uint32_t row : namedRows(kind, chosen, outliers))
        if (const BatchPlot::Point point = pointOf(row); std::isfinite(point.x + point.y))
            plot.pane.markers.push_back({point.x, point.y, shortName(summary, row)});
    std::ranges::sort(outliers);
    PlotTrace all{.name = "each file", .points = plot.points.size() <= 150};
    PlotTrace marked{.name = "outliers", .colour = outlierColour, .points = true};
    for (const BatchPlot::Point& point : plot.points) {
        all.x.push_back(point.x);
        all.y.push_back(point.y);
        if (!std::ranges::binary_search(outliers, point.row))
            continue;
        // A gap after each point keeps a line from joining them.
        marked.x.insert(marked.x.end(), 2, point.x);
        marked.y.insert(marked.y.end(), {point.y, NAN});
    }
    plot.pane.traces.push_back(std::move(all));
    if (!marked.x.empty())
        plot.pane.traces.push_back(std::move(marked));
    return plot;
}

} // namespace sidelobe
