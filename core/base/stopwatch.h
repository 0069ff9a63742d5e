#pragma once

#include <chrono>

namespace sidelobe {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

    /// The seconds so far; the watch starts again from zero.
    double lap() {
        const Clock::time_point previous = start_;
        start_ = Clock::now();
        return std::chrono::duration<double>(start_ - previous).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

} // namespace sidelobe
