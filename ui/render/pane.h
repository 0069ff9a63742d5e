#pragma once

#include "core/present/plot_file.h"

#include <qcustomplot.h>

namespace sidelobe::ui {

class Plot;

/// A widget of about that width for a pane of traces. The wheel and a drag move along them.
Plot* makePanePlot(const PlotPane& pane, int width);

/// Draws one pane of a figure into `area`, for a device with `density` pixels to each unit of it.
void drawPane(QCPPainter& painter, const PlotPane& pane, const QRect& area, double density);

} // namespace sidelobe::ui
