#pragma once

#include "core/signal/recording.h"

namespace sidelobe::io {

/// These leave out a value that is empty or not finite, and all past the limit.
void addScalar(Recording& recording, const std::string& name, double number, const std::string& unit = {});
void addScalar(Recording& recording, const std::string& name, std::string_view text);

} // namespace sidelobe::io
