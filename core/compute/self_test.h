#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

struct SelfTest {
    bool passed = false;
    std::string message; ///< what was wrong, or the worst error
    double seconds = 0;
};

/// Runs small jobs of each kind, alone and as a list, and holds them to a direct DFT.
SelfTest runSelfTest(Backend& backend);

} // namespace sidelobe
