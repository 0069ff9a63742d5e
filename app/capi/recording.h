#pragma once

#include "app/capi/sidelobe.h"
#include "core/signal/recording.h"

struct sidelobe_recording {
    sidelobe::Recording recording;
};

namespace sidelobe::capi {

/// Throws ErrorKind::Usage if there is none of that index.
const Channel& channelOf(const sidelobe_recording* handle, int index);

} // namespace sidelobe::capi
