#pragma once

#include "core/io/export/signal_file.h"

namespace sidelobe {

/// Everything before the samples of a WAV file, which is RF64 if 32-bit sizes will not do. The header's type
/// must be one that WAV has. What WAV cannot record is added to `warnings`.
std::string wavHeader(const SignalHeader& header, std::vector<std::string>& warnings);

/// A recording's other metadata, for a part of it.
std::string otherMetadataWithin(const std::string& otherMetadata, SampleRange range);

/// Of a range of channels that share a rate. Throws ErrorKind::Usage if they do not.
SignalHeader headerOf(const Path& path, const Recording& recording, std::span<const Channel> channels,
                      SampleRange range);

/// Samples that lie in a file of another name, between a header and a trailer.
struct Dataset {
    std::string name; ///< empty if SigMF cannot point to them
    bool bigEndian = false;
    int64_t headerBytes = 0;
    int64_t trailingBytes = 0;
};

/// The contents of a .sigmf-meta file.
std::string sigmfMetadata(const SignalHeader& header, const std::optional<Dataset>& dataset = {});

} // namespace sidelobe
