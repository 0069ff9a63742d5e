#include "app/cli/console.h"

#include "core/base/platform/system.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace sidelobe::cli {
void printResult(const std::string& text) {
    if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) != 0)
        throw Error(ErrorKind::InputOutput,
                    "Standard output cannot be written: " + std::generic_category().message(errno));
}

void printMessage(const std::string& kind, const std::string& message) {
    std::fputs(printable(kind + ": " + message + "\n").c_str(), stderr);
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7f; }, '?');
    return text;
}

ProgressLine::ProgressLine() : enabled_(standardErrorIsTerminal()) {}

void ProgressLine::show(double fraction) {
    constexpr int barLength = 30;
    const double seconds = sinceStart_.seconds();
    if (!enabled_ || seconds < nextSeconds_)
        return;
    nextSeconds_ = seconds + 0.1;
    const std::string bar(size_t(std::clamp(fraction, 0.0, 1.0) * barLength), '#');
    const std::string line =
        fmt::format("[{:<{}}] {:3.0f} %  {:.0f} s", bar, barLength, 100 * fraction, seconds);
    std::fputs(("\r" + line).c_str(), stderr);
    shownLength_ = line.size();
}

void ProgressLine::clear() {
    if (shownLength_ > 0)
        std::fprintf(stderr, "\r%*s\r", int(shownLength_), "");
    shownLength_ = 0;
}

} // namespace sidelobe::cli
