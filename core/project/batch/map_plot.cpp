#include "core/base/divided.h"
#include "core/project/batch/batch_plots.h"
#include "core/project/batch/outliers.h"
#include "core/project/batch/plot_parts.h"

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int64_t mostMapColumns = 512;
constexpr int64_t mostMapRows = 100;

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
    const int64_t filesInRow = dividedUp(files, mostMapRows);
    image.rows = dividedUp(files, filesInRow);
    image.bottom = double(first) + 0.5;
    image.top = image.bottom + double(image.rows * filesInRow);
    image.values.assign(image.columns * image.rows, NAN);
    return image;
}

void paint(PlotImage& image, int64_t line, Interval bandHz, double value) {
    const int64_t last = cellAlong(bandHz.high, image.left, image.right, image.columns);
    for (int64_t column = cellAlong(bandHz.low, image.left, image.right, image.columns); column <= last;
         ++column) {
        double& cell = image.values[column * image.rows + line];
        cell = std::fmax(cell, value);
    }
}

} // namespace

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
            // A tone alone would be too small to see.
            const double moreHz = (image.right - image.left) / 300;
            for (const crowd::Deviation& finding : own.findings)
                paint(image, line, {finding.bandHz.low - moreHz, finding.bandHz.high + moreHz},
                      std::abs(finding.db));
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

} // namespace sidelobe
