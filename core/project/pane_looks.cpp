#include "core/project/pane_looks.h"

#include <algorithm>

namespace sidelobe {

std::vector<std::string> plotNames(std::span<const PlotPane> plots) {
    std::vector<std::string> names;
    for (const PlotPane& plot : plots) {
        const std::string& name = plot.title.empty() ? plot.y.label : plot.title;
        const bool isTaken = std::ranges::count(names, name) > 0;
        names.push_back(isTaken ? name + ' ' + std::to_string(names.size() + 1) : name);
    }
    return names;
}

std::vector<size_t> chosenPlots(std::span<const std::string> names, const PaneDisplay& display) {
    // More would be too low to read on a small screen.
    constexpr size_t usualPlots = 3;
    const bool anyWanted = std::ranges::find_first_of(names, display.plots) != names.end();
    std::vector<size_t> chosen;
    for (size_t index = 0; index < names.size(); ++index)
        if (anyWanted ? std::ranges::count(display.plots, names[index]) > 0 : index < usualPlots)
            chosen.push_back(index);
    return chosen;
}

void showLogFrequency(PlotPane& plot) {
    const auto passesZero = [](const PlotTrace& trace) { return !trace.x.empty() && trace.x.back() > 0; };
    if (plot.x.label == "Frequency" && std::ranges::any_of(plot.traces, passesZero))
        plot.x.logarithmic = true;
    if (plot.y.label.starts_with("Frequency") && plot.image && plot.image->top > 0)
        plot.y.logarithmic = true;
}

void delay(PlotPane& plot, double seconds) {
    if (plot.x.label != "Time")
        return;
    for (PlotTrace& trace : plot.traces)
        for (double& x : trace.x)
            x += seconds;
    for (PlotMarker& marker : plot.markers)
        marker.x += seconds;
    for (SymbolGrid& grid : plot.grids)
        for (double& edge : grid.edges)
            edge += seconds;
    if (plot.image) {
        plot.image->left += seconds;
        plot.image->right += seconds;
    }
}

} // namespace sidelobe
