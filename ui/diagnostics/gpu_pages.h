#pragma once

namespace sidelobe::ui {

class MainWindow;

/// Adds the Timing and the CPU vs GPU tabs, the benchmark and the device page.
void addGpuPages(MainWindow& window);

} // namespace sidelobe::ui
