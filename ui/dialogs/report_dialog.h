#pragma once

namespace sidelobe::ui {

class MainWindow;

/// The command that lets the user choose what goes into the report on the active recording, with a preview,
/// and saves it. The choices go into the workspace.
void addReports(MainWindow& window);

} // namespace sidelobe::ui
