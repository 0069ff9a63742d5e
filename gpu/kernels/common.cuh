#pragma once

#include "gpu/kernels/parameters.h"

namespace sidelobe::gpu {

inline constexpr unsigned wholeWarp = 0xffffffff;

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real re;
    Real im;

    __device__ Complex operator*(Real factor) const { return {re * factor, im * factor}; }
    __device__ Real power() const { return re * re + im * im; }
};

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

/// The samples of one frame of a segment, decoded and scaled, less their zero or their mean.
template <class Stored, class Real>
class FrameReader {
public:
    __device__ FrameReader(const SegmentWork& work, int segment, int frame)
        : numbers_(numbersAt<Stored>(work.samples, work.segments[segment].firstSample + frame * work.hop)),
          complex_(work.samples.parts == 2),
          i_(zeroOf(work, segment, frame, 0), work.segments[segment].sampleScale),
          q_(zeroOf(work, segment, frame, 1), work.segments[segment].sampleScale) {}

    __device__ Complex<Real> operator[](int index) const {
        if (complex_)
            return {i_(numbers_[2 * index]), q_(numbers_[2 * index + 1])};
        return {i_(numbers_[index]), 0};
    }

    /// Two real samples that follow each other.
    __device__ Complex<Real> pair(int index) const {
        return {i_(numbers_[2 * index]), i_(numbers_[2 * index + 1])};
    }

private:
    __device__ static double zeroOf(const SegmentWork& work, int segment, int frame, int part) {
        return work.means == nullptr ? work.samples.zero
                                     : work.means[2 * (segment * work.maxFrames + frame) + part];
    }

    const Stored* numbers_;
    bool complex_;
    Decoder<Stored, Real> i_;
    Decoder<Stored, Real> q_;
};

} // namespace sidelobe::gpu
