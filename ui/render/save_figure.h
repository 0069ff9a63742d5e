#pragma once

#include "core/base/figure.h"
#include "ui/session/session.h"

class QWidget;

namespace sidelobe::ui {

/// Asks for a name, and saves the figure on white as PNG or PDF. `tell` is as for exportInBackground().
void askAndSaveFigure(Session& session, QWidget* parent, Figure figure, const Path& suggestion,
                      const std::function<void(const Message&)>& tell = {});

} // namespace sidelobe::ui
