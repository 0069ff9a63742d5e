#pragma once

#include "gpu/kernels/parameters.h"

namespace sidelobe::gpu {

inline constexpr unsigned wholeWarp = 0xffffffff;

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real re;
    Real im;

    __device__ Complex operator*(Real factor) const { return {re * factor, im * factor}; }
    __device__ Complex operator*(Complex other) const {
        return {re * other.re - im * other.im, re * other.im + im * other.re};
    }
    __device__ Real power() const { return re * re + im * im; }
};

/// The factor that turns a number back by this part of a circle.
template <class Real>
__device__ __forceinline__ Complex<Real> turnedBack(Real turns) {
    Complex<Real> factor;
    if constexpr (std::is_same_v<Real, float>)
        sincospif(-2 * turns, &factor.im, &factor.re);
    else
        sincospi(-2 * turns, &factor.im, &factor.re);
    return factor;
}

__device__ inline int64_t threadInGrid() {
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

/// The stored numbers from a sample of the channel on.
template <class Stored>
__device__ const Stored* numbersAt(const Samples& samples, int64_t sample) {
    return reinterpret_cast<const Stored*>(samples.data) + (sample - samples.first) * samples.parts;
}

/// The first of `count` indices for which `before` is false.
template <class Predicate>
__device__ int64_t partitionPoint(int64_t count, Predicate before) {
    int64_t low = 0;
    while (low < count) {
        const int64_t middle = (low + count) / 2;
        if (before(middle))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/// Decodes and scales the two numbers of a point of one frame, less their zero or their mean. A point of one
/// number takes it twice, and gets no Q.
template <class Stored, class Real>
class PointDecoder {
public:
    __device__ __forceinline__ PointDecoder(const SegmentWork& work, int segment, int frame)
        : i_(zeroOf(work, segment, frame, 0), work.segments[segment].sampleScale),
          q_(zeroOf(work, segment, frame, work.samples.parts - 1),
             work.pointNumbers == 2 ? work.segments[segment].sampleScale : 0) {}

    __device__ __forceinline__ Complex<Real> operator()(Stored first, Stored second) const {
        return {i_(first), q_(second)};
    }

private:
    __device__ static double zeroOf(const SegmentWork& work, int segment, int frame, int part) {
        return work.means == nullptr ? work.samples.zero
                                     : work.means[2 * (segment * work.maxFrames + frame) + part];
    }

    Decoder<Stored, Real> i_;
    Decoder<Stored, Real> q_;
};

} // namespace sidelobe::gpu
