#pragma once

namespace sidelobe::ui {

class MainWindow;

/// Adds a command for each analysis, and those for limits files.
void addMeasurements(MainWindow& window);

/// Offers the measurements for each box that the user draws.
void addBoxMenu(MainWindow& window);

} // namespace sidelobe::ui
