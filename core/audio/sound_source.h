#pragma once

#include "core/audio/sound.h"

namespace sidelobe {

/// The recipe for what a plan makes heard, as real samples at `outputHz`, before they are levelled.
SampleSource soundSource(const SoundPlan& plan, double outputHz);

} // namespace sidelobe
