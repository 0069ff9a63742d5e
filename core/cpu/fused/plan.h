#pragma once

// The CPU's own FFT for powers of two, which converts and windows the samples on its way in and
// pools the powers on its way out.
//
// A frame is M complex points; a real frame's even and odd samples are the two parts of half as many. With L
// lanes in a vector, the first pass splits the bins by their remainder modulo L, and gives each remainder a
// lane. What is left is an FFT of M / L vectors that never looks across lanes. Each of its layers halves
// every block, with one twiddle for the block, so that in the end the vector at place n holds the L bins from
// L * reversed(n) on. Powers are pooled in that order, and put right once for many frames.

#include "core/cpu/loops.h"
#include "core/dsp/fft_plan.h"

#include <complex>
#include <vector>

namespace sidelobe {

template <class Real>
struct FusedPlan;

/// A frame whose values are (stored - zeros[part]) * scale.
struct ScaledFrame {
    StoredSamples samples;
    std::array<double, 2> zeros{};
    double scale = 1;
};

/// For one instruction set. The first two return false, and do nothing else, if the frame is not finite.
template <class Real>
struct FusedKernel {
    int lanes = 0;
    /// Joins the frame's powers to those of a segment, which are in the kernel's order.
    bool (*addPowers)(const FusedPlan<Real>& plan, const ScaledFrame& frame, Real* work,
                      SegmentPowers<Real> powers);
    /// Gives the complex bins as FFTW would.
    bool (*transform)(const FusedPlan<Real>& plan, const ScaledFrame& frame, Real* work, Real* bins);
    /// From the kernel's order to FFTW's.
    void (*putInOrder)(const FusedPlan<Real>& plan, const Real* powers, Real* ordered);
};

/// The widest that this processor runs and that so many complex points can fill. Null if there is none.
template <class Real>
const FusedKernel<Real>* fusedKernelFor(int64_t points);

/// What all frames of a job share.
template <class Real>
struct FusedPlan {
    /// Null for a size or a processor that is left to FFTW.
    static std::unique_ptr<const FusedPlan> make(std::span<const double> weights, bool isComplex);

    FusedPlan(const FusedKernel<Real>& ofKernel, std::span<const double> weights, bool isComplex);

    /// The numbers of a thread's work array, and of an array of powers in the kernel's order.
    int64_t workNumbers() const { return 2 * kernel.lanes * rows * rowStride; }
    int64_t powerNumbers() const { return kernel.lanes * (vectors + 1); }
    /// Where in the work array the vector of that place lies: its real parts, and then its imaginary parts.
    int64_t offsetOf(int64_t place) const {
        return 2 * kernel.lanes * (place + (place >> rowBits) * (rowStride - rowLength));
    }

    const FusedKernel<Real>& kernel;
    const bool complex;
    const int64_t vectors;
    /// A frame that outgrows the cache is cut into rows that fit. The first pass and the layers between rows
    /// take a strip of all rows at a time, so the frame goes out to memory only once.
    const int64_t rows;
    const int64_t rowLength = vectors / rows;
    const int rowBits;
    const int64_t stripLength;
    /// Rows a power of two apart would all fall in the same sets of the cache.
    const int64_t rowStride = rowLength + (rows > 1 ? stripLength : 0);
    /// In the order in which the first pass reads it. A real frame has a vector for each of the two parts.
    FftArray<Real> window;
    /// A twiddle is the product of its block's, and of its layer's for the lane. The layer after the last
    /// untangles a real frame.
    std::vector<std::complex<Real>> blockTwiddles;
    FftArray<Real> laneTwiddles;
};

/// The lowest `bits` bits of a number, in reverse.
constexpr uint32_t reversedBits(uint32_t number, int bits) {
    number = (number & 0x55555555) << 1 | (number >> 1 & 0x55555555);
    number = (number & 0x33333333) << 2 | (number >> 2 & 0x33333333);
    number = (number & 0x0f0f0f0f) << 4 | (number >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(number) >> (32 - bits);
}

} // namespace sidelobe
