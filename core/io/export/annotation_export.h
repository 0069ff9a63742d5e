#pragma once

#include "core/signal/recording.h"

namespace sidelobe {

/// Writes a .sigmf-meta file with the recording's annotations and `own`, which count the samples of
/// `channel`. It points to the samples where they lie, and replaces none of the recording's files. Returns
/// warnings.
std::vector<std::string> exportAnnotations(const Path& path, const Recording& recording,
                                           const Channel& channel, std::span<const Annotation> own);

} // namespace sidelobe
