#pragma once

namespace sidelobe::ui {

class MainWindow;

/// Adds the tab in which expressions are typed, and its commands.
void addCalculator(MainWindow& window);

} // namespace sidelobe::ui
