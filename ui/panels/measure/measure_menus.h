#pragma once

namespace sidelobe::ui {

class MainWindow;

/// Adds a command for each analysis, and those for limits files.
void addMeasurements(MainWindow& window);

} // namespace sidelobe::ui
