#pragma once

#include "core/analyses/result.h"

class QPainter;

namespace sidelobe::ui {

class Plot;

/// Shades the bands that were counted, on a plot whose horizontal axis is frequency.
void drawBandMarks(QPainter& painter, const Plot& plot, const Result& result);
/// Frames the events, on a plot of frequency against time.
void drawEventMarks(QPainter& painter, const Plot& plot, const Result& result);

} // namespace sidelobe::ui
