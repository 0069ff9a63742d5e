#pragma once

// What there is to analyse, and to analyse it with.

#include "core/base/json.h"
#include "core/signal/recording.h"

namespace sidelobe {

/// In seconds; none without a rate.
std::optional<double> lengthInSeconds(const Channel& channel);

Json channelJson(size_t index, const Channel& channel);

/// With these entries for its channels.
Json recordingJson(const Recording& recording, const std::vector<Json>& channels);

/// Every analysis, with its inputs and parameters.
Json analysesJson();

} // namespace sidelobe
