#pragma once

// What a pane's display does to plots, alike on the screen and in a report.

#include "core/base/figure.h"
#include "core/project/pane.h"

#include <span>

namespace sidelobe {

/// As PaneDisplay::plots has them. No two are the same.
std::vector<std::string> plotNames(std::span<const PlotPane> plots);

/// The places of those that the display names, or of the first few if it names none of them.
std::vector<size_t> chosenPlots(std::span<const std::string> names, const PaneDisplay& display);

/// A logarithmic axis shows only frequencies above 0, so a plot that has none stays as it is.
void showLogFrequency(PlotPane& plot);

/// Moves all that it has on an axis of time.
void delay(PlotPane& plot, double seconds);

} // namespace sidelobe
