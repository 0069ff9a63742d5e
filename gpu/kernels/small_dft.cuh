#pragma once

#include "gpu/kernels/common.cuh"

namespace sidelobe::gpu {

using Point = Complex<float>;

__device__ __forceinline__ Point operator*(Point a, Point b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// a, b = a + w b, a - w b, where w turns back by Step sixteenths of a circle. With w written as
/// cos (1 - j tan), that takes six fused multiply-adds.
template <int Step>
__device__ __forceinline__ void butterfly(Point& a, Point& b) {
    constexpr float cosines[4] = {1, 0.92387953251128674f, 0.70710678118654752f, 0.38268343236508977f};
    constexpr float tangents[4] = {0, 0.41421356237309505f, 1, 2.41421356237309505f};
    constexpr float cosine = cosines[Step % 4];
    constexpr float tangent = tangents[Step % 4];
    Point turned = Step < 4 ? b : Point{b.im, -b.re};
    if constexpr (Step % 4 != 0)
        turned = {fmaf(tangent, turned.im, turned.re), fmaf(-tangent, turned.re, turned.im)};
    b = {fmaf(-cosine, turned.re, a.re), fmaf(-cosine, turned.im, a.im)};
    a = {fmaf(cosine, turned.re, a.re), fmaf(cosine, turned.im, a.im)};
}

template <int Size, int Bin = 0>
__device__ __forceinline__ void joinHalves(Point* points) {
    if constexpr (Bin < Size / 2) {
        butterfly<Bin * 16 / Size>(points[Bin], points[Bin + Size / 2]);
        joinHalves<Size, Bin + 1>(points);
    }
}

/// The DFT of up to 16 points, by decimation in time. All indices are constants, so it stays in registers.
template <int Size, int Stride = 1>
__device__ __forceinline__ void smallDft(const Point* in, Point* out) {
    if constexpr (Size == 1) {
        out[0] = in[0];
    } else {
        smallDft<Size / 2, 2 * Stride>(in, out);
        smallDft<Size / 2, 2 * Stride>(in + Stride, out + Size / 2);
        joinHalves<Size>(out);
    }
}

} // namespace sidelobe::gpu
