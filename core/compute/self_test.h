#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

struct SelfTest {
    bool passed = false;
    std::string message; ///< what was wrong, or the worst error
    double seconds = 0;
};

/// Runs small frames and transform jobs, and holds them to a direct DFT.
SelfTest runSelfTest(Backend& backend);

} // namespace sidelobe
