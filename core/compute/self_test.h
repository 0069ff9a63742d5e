#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

struct SelfTest {
    bool passed = false;
    std::string message; ///< what was wrong, or the worst error
    double seconds = 0;
};

/// Runs small frames and transform jobs whose answers are known in closed form.
SelfTest runSelfTest(Backend& backend);

} // namespace sidelobe
