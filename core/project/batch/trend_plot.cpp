#include "core/project/batch/batch_plots.h"
#include "core/project/batch/outliers.h"
#include "core/project/batch/plot_parts.h"

#include <QDateTime>
#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr int outlierColour = 7;
/// A line through more files would be a wall.
constexpr size_t mostJoined = 150;

void add(PlotTrace& trace, const BatchPlot::Point& point, bool joined) {
    trace.x.insert(trace.x.end(), joined ? 1 : 2, point.x);
    trace.y.push_back(point.y);
    if (!joined)
        trace.y.push_back(NAN);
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
    PlotTrace all{.name = "each file", .points = true};
    PlotTrace marked{.name = "outliers", .colour = outlierColour, .points = true};
    for (const BatchPlot::Point& point : plot.points) {
        add(all, point, plot.points.size() <= mostJoined);
        if (std::ranges::binary_search(outliers, point.row))
            add(marked, point, false);
    }
    plot.pane.traces.push_back(std::move(all));
    if (!marked.x.empty())
        plot.pane.traces.push_back(std::move(marked));
    return plot;
}

} // namespace sidelobe
