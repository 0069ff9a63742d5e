#pragma once

#include "core/base/path.h"
#include "ui/panes/page_picture.h"

namespace sidelobe::ui {

/// For this pane, with the size that was last chosen.
FigureOptions usualFigureOptions(int pane);

/// Opens a dialog in which the user makes a figure of this pane or of its page, and saves or copies it.
void askForFigure(MainWindow& window, int pane, const Path& suggestion);

} // namespace sidelobe::ui
