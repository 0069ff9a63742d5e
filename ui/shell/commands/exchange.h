#pragma once

// Each of these adds its commands to the window.

namespace sidelobe::ui {

class MainWindow;

void addImporting(MainWindow& window);
void addRecentFiles(MainWindow& window);
void addExporting(MainWindow& window);
void addPlayback(MainWindow& window);
void addExamples(MainWindow& window);
void addChannelCommands(MainWindow& window);
void addPalette(MainWindow& window);

} // namespace sidelobe::ui
