#pragma once

#include "core/calculator/functions.h"

namespace sidelobe::calculator {

/// The integral of a channel over its own time, from 0 at the first sample.
SampleSource integralOf(const ChannelCall& call, const Channel& input);

} // namespace sidelobe::calculator
