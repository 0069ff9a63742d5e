#pragma once

#include "core/compute/control.h"
#include "core/signal/recording.h"

#include <span>

namespace sidelobe {

/// Streams `sampleCount` samples from `firstSample` on into .wav, .sigmf-meta, .npy, .csv or a raw IQ file,
/// as the extension says. The channels must share a rate. Values are never clipped or rescaled, and none of
/// the recording's files is replaced. WAV, SigMF and CSV keep what the channels mean, and the recording's
/// annotations that touch the selection, with the user's `own`. Returns warnings.
std::vector<std::string> exportSelection(const Path& path, const Recording& recording,
                                         std::span<const Channel> channels, int64_t firstSample,
                                         int64_t sampleCount, const Control& control = {},
                                         std::span<const Annotation> own = {});

} // namespace sidelobe
