#pragma once

// The CPU code and the GPU kernels both compile this file.

#include "core/signal/encoding.h"

namespace sidelobe {

enum class Precision : int32_t { Single, Double };

/// How the powers under one cell become one number.
enum class Pool : int32_t { Mean, Max, Min, Histogram };

/// Where the FFT leaves the bin that is `ascending` from the lowest frequency.
SIDELOBE_SHARED int64_t fftBin(int64_t ascending, int64_t size, bool complex) {
    if (!complex)
        return ascending;
    const int64_t negatives = size / 2;
    return ascending < negatives ? ascending + size - negatives : ascending - negatives;
}

/// Whether a bin is the DC or Nyquist bin of a real signal, which has no mirror image.
SIDELOBE_SHARED bool isEdgeBin(int64_t ascending, int64_t size, bool complex) {
    return !complex && (ascending == 0 || 2 * ascending == size);
}

} // namespace sidelobe
