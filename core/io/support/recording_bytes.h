#pragma once

#include "core/signal/recording.h"

namespace sidelobe::io {

/// A recording as a cache entry stores it, with the size and time of each of its files.
/// Sources in `entry` are stored without that name.
std::string recordingToBytes(const Recording& recording, const Path& entry);

/// Nothing if one of the recording's files has changed since.
std::optional<Recording> recordingFromBytes(std::string_view bytes, const Path& entry);

} // namespace sidelobe::io
