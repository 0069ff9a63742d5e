#pragma once

namespace sidelobe::ui {

class MainWindow;

/// The commands that record a source or follow a file, and the bar that is shown meanwhile.
void addLive(MainWindow& window);

} // namespace sidelobe::ui
