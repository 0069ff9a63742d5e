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

/// The spectra of several frames, as [block of bins][frame][real parts, imaginary parts][bin], so that the
/// products of a block are summed in registers from bytes that lie in a row.
template <class Real>
struct BlockedSpectra {
    static constexpr int64_t blockBins = 64 / sizeof(Real);

    Real* data = nullptr;
    int slots = 0; ///< the frames that there is room for
    int frame = 0; ///< the one to start at

    static int64_t numbersFor(int64_t bins, int frames) {
        return (bins + blockBins - 1) / blockBins * 2 * blockBins * frames;
    }
    Real* at(int64_t firstBin) const { return data + 2 * (firstBin * slots + frame * blockBins); }
};

/// The loops around the FFT, compiled for several instruction sets.
template <class Real>
struct Loops {
    /// out = (stored - zeros[part]) * scale * window, where the window has a weight for each number.
    void (*applyWindow)(const StoredSamples& samples, std::array<double, 2> zeros, double scale,
                        const Real* window, Real* out);
    /// The same without a window.
    void (*decode)(const StoredSamples& samples, std::array<double, 2> zeros, double scale, Real* out);
    /// Makes them those of no frame.
    void (*clear)(int64_t count, SegmentPowers<Real> powers);
    /// Joins the powers of complex bins to the segment's.
    void (*accumulate)(const Real* bins, int64_t count, SegmentPowers<Real> powers);
    void (*scale)(const Real* in, int64_t count, Real factor, Real* out);
    /// Widens [I, Q][min, max] to hold the finite stored numbers.
    void (*widenRange)(const StoredSamples& samples, double* range);
    /// The mean stored number of each part.
    std::array<double, 2> (*mean)(const StoredSamples& samples);
    /// Makes complex bins, which are filled up to whole blocks, one of the frames.
    void (*block)(const Real* bins, int64_t count, BlockedSpectra<Real> out);
    /// Sums conj(x) y over some frames, into planes of whole blocks: the real parts, the imaginary parts, and
    /// if they are wanted, the powers of x and those of y.
    void (*multiply)(BlockedSpectra<Real> x, BlockedSpectra<Real> y, int frames, int64_t count,
                     bool withPowers, Real* planes);
    /// Adds each value, times the scale, to a sum of its own. There need be no carries.
    void (*addScaled)(const Real* values, int64_t count, double scale, double* sums, double* carries);
};

/// The best that this processor runs.
template <class Real>
const Loops<Real>& loopsFor();

/// Of the pieces of some frames, leaving out those that are silent.
struct Peaks {
    double least = HUGE_VAL;
    double greatest = 0;
};

Peaks peaksOf(const StoredSamples& samples, int64_t frameSize, double zero);

} // namespace sidelobe
