#pragma once

#include <stop_token>
#include <thread>

namespace sidelobe::cli {

/// What a shell reports for Ctrl-C.
inline constexpr int interruptedExitCode = 130;

/// Turns Ctrl-C and SIGTERM into a request to stop, so that work unwinds and removes its unfinished files.
/// If it has not stopped a second later, another Ctrl-C ends the process at once.
class Interruption {
public:
    Interruption();

    std::stop_token token() const { return source_.get_token(); }

private:
    std::stop_source source_;
    std::jthread watcher_;
};

} // namespace sidelobe::cli
