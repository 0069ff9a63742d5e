#pragma once

// The kernels on either side of cuFFT.

#include "gpu/kernels/common.cuh"

namespace sidelobe::gpu {

__device__ inline int pointsOfFrame(const SegmentWork& work) {
    return int(work.size) >> (work.pointNumbers - work.samples.parts);
}

/// One thread for each point (x) of each segment (y).
template <class Real>
__device__ void windowBatch(const SegmentWork& work) {
    const int points = pointsOfFrame(work);
    const int point = int(threadInGrid());
    if (point >= points)
        return;
    const SegmentRecord& segment = work.segments[blockIdx.y];
    const int frames = segment.frames;
    auto* __restrict__ out =
        static_cast<Complex<Real>*>(work.batch) + int64_t(segment.firstSlot) * points + point;
    const auto* const window = static_cast<const Real*>(work.window);
    const Complex<Real> weight = points < work.size
                                     ? Complex<Real>{window[2 * point], window[2 * point + 1]} * Real(0.5)
                                     : Complex<Real>{window[point], window[point]};
    withStoredType(work.samples.type, [&]<class Stored>(Stored) {
        const Stored* __restrict__ numbers =
            numbersAt<Stored>(work.samples, segment.firstSample) + point * work.pointNumbers;
        const auto take = [&](int frame, const PointDecoder<Stored, Real>& decoder) {
            const Stored* own = numbers + frame * work.hop * work.samples.parts;
            const Complex<Real> value = decoder(own[0], own[work.pointNumbers - 1]);
            out[int64_t(frame) * points] = {value.re * weight.re, value.im * weight.im};
        };
        if (work.means != nullptr) {
#pragma unroll 1
            for (int frame = 0; frame < frames; ++frame)
                take(frame, {work, int(blockIdx.y), frame});
            return;
        }
        const PointDecoder<Stored, Real> decoder(work, blockIdx.y, 0);
#pragma unroll 4
        for (int frame = 0; frame < frames; ++frame)
            take(frame, decoder);
    });
}

/// Gives one bin of any frame of a batch that cuFFT has transformed.
template <class Real>
class BatchBin {
public:
    __device__ BatchBin(const SegmentWork& work, int bin)
        : batch_(static_cast<const Complex<Real>*>(work.batch)), points_(pointsOfFrame(work)),
          paired_(points_ < work.size), own_(bin < points_ ? bin : 0),
          mirror_(own_ == 0 ? 0 : points_ - own_) {
        if (paired_)
            turn_ = turnedBack(Real(double(bin) / double(work.size)));
    }

    __device__ Complex<Real> of(int slot) const {
        const Complex<Real>* const frame = batch_ + int64_t(slot) * points_;
        const Complex<Real> own = frame[own_];
        if (!paired_)
            return own;
        // The spectra of the even and of the odd samples are the symmetric and the antisymmetric part.
        const Complex<Real> other = frame[mirror_];
        const Complex<Real> odd = Complex<Real>{own.im + other.im, other.re - own.re} * turn_;
        return {own.re + other.re + odd.re, own.im - other.im + odd.im};
    }

private:
    const Complex<Real>* batch_;
    int points_;
    bool paired_;
    int own_;
    int mirror_;
    Complex<Real> turn_{};
};

/// One thread for each bin (x) of each segment (y).
template <class Real>
__device__ void accumulateBatch(const SegmentWork& work) {
    const int64_t bin = threadInGrid();
    if (bin >= work.bins)
        return;
    SegmentRecord& segment = work.segments[blockIdx.y];
    const BatchBin<Real> bins(work, int(bin));
    const int first = segment.firstSlot;
    const int end = first + segment.frames;
    Real sum = 0;
    Real max = 0;
    Real min = INFINITY;
    int finite = 0;
#pragma unroll 8
    for (int slot = first; slot < end; ++slot) {
        // A NaN or an infinity among the samples reaches every bin, and nothing else can overflow.
        const Real power = bins.of(slot).power();
        if (isfinite(power)) {
            sum += power;
            max = fmax(max, power);
            min = fmin(min, power);
            ++finite;
        }
    }
    const int64_t at = blockIdx.y * work.bins + bin;
    if (work.sum != nullptr)
        static_cast<Real*>(work.sum)[at] = sum;
    if (work.max != nullptr)
        static_cast<Real*>(work.max)[at] = max;
    if (work.min != nullptr)
        static_cast<Real*>(work.min)[at] = min;
    if (bin == 0)
        segment.finiteFrames = finite;
}

template <class Real>
__device__ void scaleArray(const ArrayWork& work) {
    if (threadInGrid() < work.count)
        static_cast<Real*>(work.data)[threadInGrid()] *= Real(work.value);
}

} // namespace sidelobe::gpu
