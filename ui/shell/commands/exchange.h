#pragma once

// Getting things in and out. Each of these adds its commands to the window.

namespace sidelobe::ui {

class MainWindow;

void addImporting(MainWindow& window);
void addRecentFiles(MainWindow& window);
void addExporting(MainWindow& window);
void addPlayback(MainWindow& window);

} // namespace sidelobe::ui
