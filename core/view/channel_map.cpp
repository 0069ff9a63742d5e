#include "core/view/channel_map.h"

#include "core/base/median.h"
#include "core/spectra/crowd/comparer.h"

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

constexpr int64_t mostCells = 1 << 22;

double levelOn(const FrequencyAxis& axis, const Trace& trace, int64_t bin) {
    return trace.levelsDb.empty() ? NAN
           : trace.axis == axis   ? trace.levelsDb[bin]
                                  : trace.levelAt(axis.at(double(bin)));
}

} // namespace

Trace medianTrace(std::span<const Trace* const> traces) {
    Trace median = *traces.front();
    median.name = "Median";
    std::vector<const Trace*> alike;
    std::ranges::copy_if(traces, std::back_inserter(alike),
                         [&](const Trace* trace) { return trace->reference == median.reference; });
    std::vector<double> levels;
    for (int64_t bin = 0; bin < median.axis.bins; ++bin) {
        levels.clear();
        for (const Trace* trace : alike)
            if (const double level = levelOn(median.axis, *trace, bin); level > silenceDb)
                levels.push_back(level);
        median.levelsDb[bin] = levels.empty() ? NAN : float(medianOf(levels));
    }
    return median;
}

std::vector<TracePoint> oddPointsOf(std::span<const Trace* const> traces, std::span<const double> averages,
                                    const Window& window) {
    const auto alike = [&](size_t one, size_t other) {
        return !traces[one]->levelsDb.empty() && !traces[other]->levelsDb.empty() &&
               traces[one]->reference == traces[other]->reference &&
               crowd::areAlike(traces[one]->axis, traces[other]->axis);
    };
    std::vector<TracePoint> points(traces.size(), {NAN, NAN});
    for (const std::vector<size_t>& group : crowd::groupsOf(traces.size(), alike)) {
        const auto specimenAt = [&](size_t at) {
            crowd::Specimen specimen{traces[group[at]]->levelsDb, averages[group[at]]};
            std::ranges::replace_if(
                specimen.db, [](float level) { return level <= silenceDb; }, -HUGE_VALF);
            return specimen;
        };
        const auto comparer =
            crowd::comparerOf(traces[group.front()]->axis, window, group.size(), specimenAt);
        for (size_t at = 0; comparer && at < group.size(); ++at)
            if (const crowd::Comparison comparison = comparer->compare(specimenAt(at));
                !comparison.findings.empty())
                points[group[at]] = {comparison.greatest.frequencyHz, comparison.greatest.db};
    }
    return points;
}

std::unique_ptr<Tile> mapOf(std::span<const Trace* const> traces, const FrequencyAxis& axis,
                            const Trace* median) {
    const int64_t rows = std::ssize(traces);
    const int64_t step = axis.bins * rows / mostCells + 1;
    std::vector<double> columnEdges;
    for (int64_t bin = 0; bin < axis.bins; bin += step)
        columnEdges.push_back(axis.at(double(bin) - 0.5));
    columnEdges.push_back(axis.at(double(axis.bins) - 0.5));
    std::vector<double> rowEdges(rows + 1);
    std::iota(rowEdges.begin(), rowEdges.end(), -double(rows));

    auto tile = std::make_unique<Tile>(std::move(columnEdges), std::move(rowEdges));
    std::fill_n(tile->levels.get(), tile->columns() * rows, noLevel);
    for (int64_t index = 0; index < rows; ++index) {
        const Trace& trace = *traces[index];
        for (int64_t bin = 0; bin < axis.bins && (median == nullptr || trace.reference == median->reference);
             ++bin) {
            const double level = levelOn(axis, trace, bin);
            float& cell = tile->column(bin / step)[rows - 1 - index];
            cell = std::max(cell, float(median != nullptr ? std::abs(level - median->levelsDb[bin]) : level));
        }
    }
    tile->readyColumns = tile->columns();
    return tile;
}

} // namespace sidelobe
