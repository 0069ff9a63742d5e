#pragma once

#include "core/audio/sound.h"

namespace sidelobe {

/// Plays on the default sound device, and returns when it is over. Throws an Error if there is no device.
/// `started` is called once the device has opened.
void playSound(const SoundPlan& plan, const std::function<void()>& started, const Control& control = {});

} // namespace sidelobe
