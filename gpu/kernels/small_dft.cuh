#pragma once

// DFTs of up to 32 points, by decimation in time. All indices are constants, so they stay in registers.

#include "gpu/kernels/common.cuh"

namespace sidelobe::gpu {

/// a, b = a + w b, a - w b, where w turns back by Step 32nds of a circle. With w written as cos (1 - j tan),
/// that takes six fused multiply-adds.
template <int Step, class Real>
__device__ __forceinline__ void butterfly(Complex<Real>& a, Complex<Real>& b) {
    constexpr double cosines[5] = {1, 0.98078528040323045, 0.92387953251128674, 0.83146961230254524,
                                   0.70710678118654752};
    constexpr double tangents[5] = {0, 0.19891236737965801, 0.41421356237309505, 0.66817863791929892, 1};
    constexpr int quarters = (Step + 3) / 8;
    constexpr int rest = Step - 8 * quarters;
    constexpr int sign = rest < 0 ? -1 : 1;
    constexpr auto cosine = Real(cosines[sign * rest]);
    constexpr auto tangent = Real(sign * tangents[sign * rest]);
    Complex<Real> turned = quarters == 0   ? b
                           : quarters == 1 ? Complex<Real>{b.im, -b.re}
                                           : Complex<Real>{-b.re, -b.im};
    if constexpr (rest == 0) {
        b = {a.re - turned.re, a.im - turned.im};
        a = {a.re + turned.re, a.im + turned.im};
    } else {
        turned = {fma(tangent, turned.im, turned.re), fma(-tangent, turned.re, turned.im)};
        b = {fma(-cosine, turned.re, a.re), fma(-cosine, turned.im, a.im)};
        a = {fma(cosine, turned.re, a.re), fma(cosine, turned.im, a.im)};
    }
}

/// The same for any w, in as many operations.
template <class Real>
__device__ __forceinline__ void butterfly(Complex<Real>& a, Complex<Real>& b, Complex<Real> w) {
    const Complex<Real> sum{fma(w.re, b.re, fma(-w.im, b.im, a.re)), fma(w.re, b.im, fma(w.im, b.re, a.im))};
    b = {fma(Real(2), a.re, -sum.re), fma(Real(2), a.im, -sum.im)};
    a = sum;
}

template <int Size, int Bin = 0, class Point>
__device__ __forceinline__ void joinHalves(Point* points) {
    if constexpr (Bin < Size / 2) {
        butterfly<Bin * 32 / Size>(points[Bin], points[Bin + Size / 2]);
        joinHalves<Size, Bin + 1>(points);
    }
}

template <int Size, int Stride = 1, class Point>
__device__ __forceinline__ void smallDft(const Point* in, Point* out) {
    if constexpr (Size == 1) {
        out[0] = in[0];
    } else {
        smallDft<Size / 2, 2 * Stride>(in, out);
        smallDft<Size / 2, 2 * Stride>(in + Stride, out + Size / 2);
        joinHalves<Size>(out);
    }
}

/// The DFT at frequencies that are all raised by a fraction of a bin, which stands for turning each point
/// first. It takes the Size / 2 twiddles of shiftedTurns().
template <int Size, int Stride = 1, class Point>
__device__ __forceinline__ void shiftedDft(const Point* in, const Point* twiddles, Point* out) {
    if constexpr (Size == 1) {
        out[0] = in[0];
    } else {
        shiftedDft<Size / 2, 2 * Stride>(in, twiddles, out);
        shiftedDft<Size / 2, 2 * Stride>(in + Stride, twiddles, out + Size / 2);
        butterfly(out[0], out[Size / 2], twiddles[Size / 4]);
#pragma unroll
        for (int bin = 1; bin < Size / 2; ++bin) {
            const Point w = twiddles[bin < Size / 4 ? bin + Size / 4 : bin];
            butterfly(out[bin], out[bin + Size / 2], bin < Size / 4 ? w : Point{w.im, -w.re});
        }
    }
}

} // namespace sidelobe::gpu
