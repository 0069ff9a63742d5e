#pragma once

#include "ui/session/session.h"

#include <QImage>

namespace sidelobe::ui {

class Plot;

/// The plots one below the other, at twice the size that they have on screen or at a size fit for a page.
QImage pictureOf(const QList<Plot*>& plots);

/// Asks for a name, and saves them so as PNG or PDF. `tell` is as for exportInBackground().
void askAndSavePicture(Session& session, QWidget* parent, const QList<Plot*>& plots, const Path& suggestion,
                       const std::function<void(const Message&)>& tell = {});

/// The same for a figure, in the colours of the theme.
void askAndSaveFigure(Session& session, QWidget* parent, Figure figure, const Path& suggestion,
                      const std::function<void(const Message&)>& tell = {});

} // namespace sidelobe::ui
