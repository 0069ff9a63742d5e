#pragma once

#include <stop_token>

namespace sidelobe::cli {

/// What a shell reports for Ctrl-C.
inline constexpr int interruptedExitCode = 130;

/// Turns Ctrl-C, SIGTERM and a terminal that closes into a request to stop, so that work unwinds and removes
/// its unfinished files. If it has not stopped a second later, another Ctrl-C ends the process at once.
std::stop_token stopOnInterruption();

} // namespace sidelobe::cli
