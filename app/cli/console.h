#pragma once

#include "core/base/stopwatch.h"
#include "core/present/text_table.h"

#include <string>
#include <vector>

namespace sidelobe::cli {

/// To standard output. Throws if that cannot be written, such as on a full disk.
void printResult(const std::string& text);
/// "KIND: MESSAGE" to standard error.
void printMessage(const std::string& kind, const std::string& message);

/// Without the control characters by which a name in a file could steer a terminal. Line breaks stay.
std::string printable(std::string text);

/// A line of progress on standard error, if that is a terminal and the work takes a while.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine() { clear(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(double fraction);
    void clear();

private:
    bool enabled_;
    Stopwatch sinceStart_;
    double nextSeconds_ = 0.3;
    size_t shownLength_ = 0;
};

} // namespace sidelobe::cli
