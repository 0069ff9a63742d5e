#pragma once

// Plots as a figure for a page of paper: on white, whatever the theme.

#include "ui/panes/navigable_plot.h"
#include "ui/panes/page_view.h"

#include <QImage>

namespace sidelobe::ui {

struct FigureOptions {
    std::optional<int> pane; ///< none for all of the page
    QString title;
    QSize size{960, 540}; ///< in pixels of a screen; a PNG has twice as many each way
    Paper paper;
};

QImage figureImage(const PageView& page, const FigureOptions& options);
QByteArray figurePdf(const PageView& page, const FigureOptions& options);

} // namespace sidelobe::ui
