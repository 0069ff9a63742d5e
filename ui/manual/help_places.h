#pragma once

#include "ui/manual/manual.h"

namespace sidelobe::ui {

class MainWindow;

/// Where the manual explains what the user is looking at: the tab that has the focus, or else the current
/// pane or page.
ManualPlace helpPlaceFor(const MainWindow& window);

} // namespace sidelobe::ui
