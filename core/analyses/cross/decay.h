#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

/// Fills `later` with how the free decay in `known` goes on. Both have `parts` numbers for each sample. What
/// does not die away, such as hum, is not continued.
void continueDecay(Backend& backend, std::span<const double> known, std::span<double> later, int parts,
                   const Control& control);

} // namespace sidelobe
