#pragma once

#include "core/compute/backend.h"
#include "core/spectra/selection.h"

#include <complex>

namespace sidelobe {

/// Plain FFTs of consecutive blocks, scaled as numpy.fft.
struct BlockFft {
    int64_t size = 0;
    bool inverse = false;
    Precision precision = Precision::Single;
};

/// Takes whole blocks, in order.
using BlockSink = std::function<void(std::span<const std::complex<double>>)>;

/// Streams the whole blocks in `range` through the back end. What is left over at the end gets a warning.
JobReport transformBlocks(Backend& backend, const Channel& channel, SampleRange range, const BlockFft& fft,
                          const BlockSink& sink, const Control& control = {});

} // namespace sidelobe
