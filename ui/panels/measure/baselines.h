#pragma once

#include "core/base/path.h"

#include <vector>

namespace sidelobe::ui {

class MainWindow;

/// Asks where to save the baseline of these recordings, learns it in the background, and then holds the
/// active channel to it.
void learnBaselineFrom(MainWindow& window, const std::vector<Path>& recordings);

/// The command that asks for those recordings.
void addBaselines(MainWindow& window);

} // namespace sidelobe::ui
