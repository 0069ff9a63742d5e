#pragma once

#include "core/dsp/prediction/bridge.h"

namespace sidelobe::io {

/// Replaces each run of up to `longestHole` NaNs between two numbers with the values that suit the signal's
/// own spectrum best. That keeps a tone of any frequency, also where holes lie so close that no predictor can
/// be fitted between them.
void fillHoles(std::span<double> values);

} // namespace sidelobe::io
