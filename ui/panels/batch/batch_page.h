#pragma once

namespace sidelobe::ui {

class MainWindow;

/// The page that applies the workspace to a folder of recordings and shows what comes of it, and its command.
/// It is there while the workspace has a batch.
void addBatch(MainWindow& window);

} // namespace sidelobe::ui
