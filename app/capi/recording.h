#pragma once

#include "app/capi/sidelobe.h"
#include "core/compute/backend.h"
#include "core/signal/recording.h"

struct sidelobe_recording {
    explicit sidelobe_recording(sidelobe::Recording opened,
                                std::vector<std::shared_ptr<sidelobe::Backend>> computedBy = {});

    /// Those that compute the samples of a derived channel, and of its inputs.
    std::vector<std::shared_ptr<sidelobe::Backend>> backends;
    std::shared_ptr<const sidelobe::Recording> recording;
    std::string json;
};

namespace sidelobe::capi {

/// Throws ErrorKind::Usage if there is none of that index.
const Channel& channelOf(const sidelobe_recording* handle, int64_t index);

} // namespace sidelobe::capi
