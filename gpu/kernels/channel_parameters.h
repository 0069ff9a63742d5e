#pragma once

// The arguments of the kernels that work on several channels. They keep the rule of parameters.h.

#include "gpu/kernels/parameters.h"

namespace sidelobe::gpu {

/// Where a channel lies in a file's rows, and where its packed samples go.
struct ColumnRecord {
    uint8_t* to = nullptr;
    int32_t offset = 0;
    int32_t quadratureBytes = 0;
    int32_t parts = 1;
    int32_t bigEndian = 0;
    NumberType typeInFile = NumberType::F32;
    NumberType type = NumberType::F32;
};

/// Takes rows apart into columns.
struct SplitWork {
    const uint8_t* rows = nullptr; ///< null for a gap
    int64_t rowBytes = 0;
    int64_t rowCount = 0;
    int64_t firstItem = 0; ///< of each column, which the first row becomes
    const ColumnRecord* columns = nullptr;
    int64_t columnCount = 0;
};

/// Some frames in a row of several channels, cut into the same segments.
struct SpectraWork {
    const SegmentWork* sources = nullptr;
    int32_t sourceCount = 0;
    int32_t frames = 0;
    int32_t segmentFrames = 0; ///< of all segments but the last
    int32_t segments = 0;
    int64_t firstSample = 0;
    /// Complex numbers as [source][frame][bin in the FFT's order], with the segment's scale still on them.
    void* spectra = nullptr;
    int64_t framePitch = 0;
    int64_t sourcePitch = 0;
};

/// One block of the fused kernel makes the spectra of this many frames.
inline constexpr int spectraBlockFrames = 8;

/// Joins the products of spectra to their sums. Blocks that share the segments have arrays of their own.
struct ProductsWork {
    SpectraWork in;
    BinScale scale;
    int64_t bins = 0;
    int64_t pairs = 0;
    int32_t matrix = 0;
    int32_t planes = 0;
    int32_t shares = 1;
    /// As [share][ProductsLayout]. The first share has the frame counts, and in the end the result.
    double* sums = nullptr;
    double* carries = nullptr; ///< likewise; null in single precision

    SIDELOBE_SHARED int64_t pairSize() const { return planes * bins + 1; }
};

inline constexpr int pairThreads = 128;

/// A block takes this many bins of one square of a matrix.
inline constexpr int squareBins = 4;
inline constexpr int squareThreads = 64 * squareBins;
/// The channels along a square's side, for numbers of that many bytes.
SIDELOBE_SHARED constexpr int squareSide(int realBytes) {
    return realBytes == 4 ? 32 : 16;
}

} // namespace sidelobe::gpu
