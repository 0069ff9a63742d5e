#pragma once

#include "core/io/export/signal_file.h"

namespace sidelobe {

/// Everything before the samples of a WAV file, which is RF64 if 32-bit sizes will not do. The header's type
/// must be one that WAV has. What WAV cannot record is added to `warnings`.
std::string wavHeader(const SignalHeader& header, std::vector<std::string>& warnings);

/// A recording's other metadata, for a part of it.
std::string otherMetadataWithin(const std::string& otherMetadata, SampleRange range);

/// The contents of a .sigmf-meta file.
std::string sigmfMetadata(const SignalHeader& header);

} // namespace sidelobe
