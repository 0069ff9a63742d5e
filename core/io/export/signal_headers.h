#pragma once

#include "core/io/export/signal_file.h"

namespace sidelobe {

/// Everything before the samples of a WAV file, which is RF64 if 32-bit sizes will not do. The header's type
/// must be one that WAV has. What WAV cannot record is added to `warnings`.
std::string wavHeader(const SignalHeader& header, std::vector<std::string>& warnings);

/// The contents of a .sigmf-meta file.
std::string sigmfMetadata(const SignalHeader& header);

} // namespace sidelobe
