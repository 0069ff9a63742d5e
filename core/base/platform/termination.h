#pragma once

#include <functional>

namespace sidelobe {

/// From now on, Ctrl-C, SIGTERM and the closing of the terminal call `react` on another thread, in place of
/// ending the process. It is given the exit code that a shell reports for that signal. Call this once.
void onTermination(std::function<void(int exitCode)> react);

/// A crash then ends the process at once, with no core file and no dialog.
void crashQuietly();

} // namespace sidelobe
