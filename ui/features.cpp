#include "ui/window/main_window.h"

namespace sidelobe::ui {

void installFeatures(MainWindow&) {}

} // namespace sidelobe::ui
