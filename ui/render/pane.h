#pragma once

#include "core/io/export/plot_file.h"

#include <qcustomplot.h>

namespace sidelobe::ui {

/// Draws one pane of a figure into `area`, for a device with `density` pixels to each unit of it.
void drawPane(QCPPainter& painter, const PlotPane& pane, const QRect& area, double density);

} // namespace sidelobe::ui
