#pragma once

// The kernels on either side of cuFFT.

#include "gpu/kernels/common.cuh"

namespace sidelobe::gpu {

/// Blocks run along a frame (x), over the segments (y) and over their frames (z).
template <class Real>
__device__ void windowBatch(const SegmentWork& work) {
    const SegmentRecord& segment = work.segments[blockIdx.y];
    if (blockIdx.z >= segment.frames)
        return;
    auto* __restrict__ frame =
        static_cast<Complex<Real>*>(work.batch) + (segment.firstSlot + blockIdx.z) * work.size;
    const auto* __restrict__ window = static_cast<const Real*>(work.window);
    withStoredType(work.samples.type, [&]<class Stored>(Stored) {
        const FrameReader<Stored, Real> reader(work, blockIdx.y, blockIdx.z);
#pragma unroll 1
        for (int index = int(threadInGrid()); index < work.size; index += gridDim.x * blockDim.x)
            frame[index] = reader[index] * window[index];
    });
}

/// One thread for each bin (x) of each segment (y).
template <class Real>
__device__ void accumulateBatch(const SegmentWork& work) {
    const int64_t bin = threadInGrid();
    if (bin >= work.bins)
        return;
    SegmentRecord& segment = work.segments[blockIdx.y];
    const auto* frames = static_cast<const Complex<Real>*>(work.batch) + segment.firstSlot * work.size;
    Real sum = 0;
    Real max = 0;
    Real min = INFINITY;
    int finite = 0;
#pragma unroll 4
    for (int frame = 0; frame < segment.frames; ++frame) {
        // A NaN or an infinity among the samples reaches every bin, and nothing else can overflow.
        const Real power = frames[frame * work.size + bin].power();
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
