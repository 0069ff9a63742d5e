#pragma once

#include "core/signal/recording.h"

namespace sidelobe::io {

/// A recording as a cache entry stores it, and as sidelobe-reader returns it.
/// Sources in `entry` are stored without that name.
std::string recordingToBytes(const Recording& recording, const Path& entry);
Recording recordingFromBytes(std::string_view bytes, const Path& entry);

} // namespace sidelobe::io
