#pragma once

#include "core/analyses/measuring.h"

namespace sidelobe {

/// Whether all its samples in the range are the same, as those of a dead sensor are. If so, it warns. What an
/// offset leaks into the bins would be fully coherent with any other offset.
bool isStuck(Measuring& measuring, const Channel& channel, SampleRange range);

} // namespace sidelobe
