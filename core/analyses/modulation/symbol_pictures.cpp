#include "core/analyses/modulation/symbol_pictures.h"

#include <algorithm>

namespace sidelobe {
namespace {

using receiver::Complex;

/// In decibels, so that a lone symbol shows beside thousands.
PlotImage densityOf(PlotImage counts) {
    const double most = std::max(std::ranges::max(counts.values), 2.0);
    const double emptyDb = -10 * std::log10(most) - 6;
    for (double& value : counts.values)
        value = value > 0 ? 10 * std::log10(value / most) : emptyDb;
    counts.colourBar = {.label = "Density", .unit = "dB", .range = Interval{emptyDb, 0}};
    return counts;
}

PlotTrace crossesAt(std::vector<Complex> points, const std::string& name, int colour) {
    std::ranges::sort(points, {}, [](Complex point) { return point.real(); });
    PlotTrace trace{.name = name, .colour = colour, .crosses = true};
    for (const Complex point : points) {
        trace.x.push_back(point.real());
        trace.y.push_back(point.imag());
    }
    return trace;
}

PlotPane constellationOf(const SymbolLog& log) {
    const Interval shown{log.density.left, log.density.right};
    PlotPane pane{.x = {.label = "I", .range = shown},
                  .y = {.label = "Q", .range = shown},
                  .title = "Constellation",
                  .square = true};
    if (constexpr size_t mostCrosses = 1000; log.symbols.size() > mostCrosses) {
        pane.image = densityOf(log.density);
        // The marks of the ideal points would hide clouds that are smaller than they.
        if (log.whole.meanError() < 1e-3)
            return pane;
    } else {
        std::vector<Complex> values;
        values.reserve(log.symbols.size());
        for (const SymbolLog::Kept& symbol : log.symbols)
            values.emplace_back(symbol.value);
        pane.traces.push_back(crossesAt(values, "Symbols", 0));
    }
    pane.traces.push_back(crossesAt(log.constellation.points(), "Ideal", pane.image ? 0 : 1));
    return pane;
}

PlotPane historyOf(const SymbolLog& log, const std::string& timeUnit) {
    PlotTrace rms{"RMS"};
    PlotTrace peak{.name = "Peak", .colour = 2};
    for (const SymbolLog::Cell& cell : log.history) {
        rms.x.push_back(pointAt(log.seconds, (double(rms.x.size()) + 0.5) / double(log.history.size())));
        rms.y.push_back(cell.symbols > 0 ? 100 * std::sqrt(cell.error / cell.symbols) : NAN);
        peak.y.push_back(cell.symbols > 0 ? 100 * std::sqrt(cell.peak) : NAN);
    }
    peak.x = rms.x;
    return {.x = {"Time", timeUnit}, .y = {"EVM", "%"}, .traces = {peak, rms}, .title = "EVM over time"};
}

} // namespace

std::vector<PlotPane> symbolPanes(const SymbolLog& log, const std::string& timeUnit) {
    return {constellationOf(log),
            {.x = {"From the symbol", "symbols"}, .y = {"I"}, .image = densityOf(log.eye), .title = "Eye"},
            historyOf(log, timeUnit)};
}

} // namespace sidelobe
