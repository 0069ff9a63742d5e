#pragma once

#include "core/compute/control.h"

#include <thread>

namespace sidelobe {

/// While it lives, it repeats a progress report, so that a slow call that cannot report (starting a driver,
/// planning an FFT) is not taken for a hang. It stops after two minutes, in case that call does hang.
class Heartbeat {
public:
    explicit Heartbeat(const Control& control, double fraction = 0);

private:
    std::jthread thread_;
};

} // namespace sidelobe
