#pragma once

#include "tests/ui/workbench.h"

namespace sidelobe::ui {

/// A tone at a bin's centre, whose amplitude is 0.5 in the first second and 0.25 in the next.
inline Path writeTone(const Workbench& bench, const char* name = "tone.f32") {
    return bench.write(name, 8192, 2,
                       [](double seconds) { return (seconds < 1 ? 0.5 : 0.25) * sine(1000, seconds); });
}

} // namespace sidelobe::ui
