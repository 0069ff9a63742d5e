#pragma once

// What the measurements on the page have found in a plot's leading channel.

#include "ui/panes/navigable_plot.h"
#include "ui/session/measure_model.h"

namespace sidelobe::ui {

/// Shades the bands that were measured, on a plot whose horizontal axis is frequency.
void drawBandMarks(QPainter& painter, const NavigablePlot& plot);

/// Frames the events, on a plot of frequency against time.
void drawEventMarks(QPainter& painter, const NavigablePlot& plot);

} // namespace sidelobe::ui
