#pragma once

#include "core/compute/pooling.h"

#include <array>
#include <cstddef>

namespace sidelobe {

/// Packed little-endian numbers; I and Q in turn if there are two parts.
struct StoredSamples {
    const std::byte* data = nullptr;
    NumberType type = NumberType::F32;
    int parts = 1;
    int64_t count = 0;

    StoredSamples slice(int64_t first, int64_t length) const {
        return {data + first * parts * bytesOf(type), type, parts, length};
    }
};

/// For each bin, over the frames of a segment. An array that is null is not wanted.
template <class Real>
struct SegmentPowers {
    Real* sum = nullptr;
    Real* max = nullptr;
    Real* min = nullptr;
};

/// The loops around the FFT, compiled for several instruction sets.
template <class Real>
struct Loops {
    /// out = (stored - zeros[part]) * scale * window, where the window has a weight for each number.
    void (*applyWindow)(const StoredSamples& samples, std::array<double, 2> zeros, double scale,
                        const Real* window, Real* out);
    /// Joins the powers of complex bins to the segment's.
    void (*accumulate)(const Real* bins, int64_t count, SegmentPowers<Real> powers);
    void (*scale)(const Real* in, int64_t count, Real factor, Real* out);
    /// Joins each power, times both scales, to a cell of its own.
    void (*joinEach)(Pool pool, const Real* powers, int64_t count, double binScale, double scale,
                     double* cells);
    /// Widens [I, Q][min, max] to hold the finite stored numbers.
    void (*widenRange)(const StoredSamples& samples, double* range);
    /// The mean stored number of each part.
    std::array<double, 2> (*mean)(const StoredSamples& samples);
};

/// The best that this processor runs.
template <class Real>
const Loops<Real>& loopsFor();

} // namespace sidelobe
