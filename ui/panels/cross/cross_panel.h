#pragma once

namespace sidelobe::ui {

class MainWindow;

/// Adds the tab for the transfer function, the coherence and the correlation of two channels, and its
/// command.
void addCrossView(MainWindow& window);

} // namespace sidelobe::ui
