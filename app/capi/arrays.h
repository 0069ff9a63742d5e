#pragma once

#include "app/capi/sidelobe.h"
#include "core/signal/recording.h"

namespace sidelobe::capi {

/// The caller's arrays as channels that read them in place. One without a name is named by its index.
/// Throws ErrorKind::Usage for a field that cannot be right.
std::vector<Channel> channelsOf(std::span<const sidelobe_array> arrays);

} // namespace sidelobe::capi
