#pragma once

// What must be known of the samples before their FFT.

#include "gpu/kernels/common.cuh"

namespace sidelobe::gpu {

/// Joins the threads' values in a fixed order. Thread p < parts gets the result of all threads t with
/// t % parts == p. The block's size is a power of two.
__device__ inline double reduceBlock(Pool pool, double value, int parts) {
    __shared__ double values[1024];
    values[threadIdx.x] = value;
    for (unsigned half = blockDim.x / 2; half >= parts; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            values[threadIdx.x] = value = join(pool, value, values[threadIdx.x + half]);
    }
    return value;
}

/// The greatest finite magnitude of these numbers, in every lane of the warp.
template <class Stored>
__device__ double warpPeak(const Stored* numbers, int count) {
    std::conditional_t<sizeof(Stored) == 8, double, float> peak = 0;
    if constexpr (sizeof(Stored) == 8 || std::is_same_v<Stored, float>) {
#pragma unroll 4
        for (int at = threadIdx.x % 32; at < count; at += 32) {
            const auto magnitude = fabs(decltype(peak)(numbers[at]));
            peak = isfinite(magnitude) ? fmax(peak, magnitude) : peak;
        }
        for (int distance = 16; distance > 0; distance /= 2)
            peak = fmax(peak, __shfl_xor_sync(wholeWarp, peak, distance));
    }
    return peak;
}

/// A few blocks (y) for each segment (x), whose warps share its pieces.
__device__ inline void findSegmentPeaks(const SegmentWork& work) {
    const SegmentRecord& segment = work.segments[blockIdx.x];
    const int64_t samples = (segment.frames - 1) * work.hop + work.size;
    const int64_t step = peakPieceSamples(work.size);
    double least = HUGE_VAL;
    double peak = 0;
    const int warps = blockDim.x / 32;
    for (int64_t first = (blockIdx.y * warps + threadIdx.x / 32) * step; first < samples;
         first += gridDim.y * warps * step) {
        const int count = int(min(step, samples - first)) * work.samples.parts;
        const double stored = withStoredType(work.samples.type, [&]<class Stored>(Stored) {
            return warpPeak(numbersAt<Stored>(work.samples, segment.firstSample + first), count);
        });
        const double piece = fmax(stored, fabs(work.samples.zero));
        least = piece > 0 ? fmin(least, piece) : least;
        peak = fmax(peak, piece);
    }
    peak = reduceBlock(Pool::Max, peak, 1);
    __syncthreads();
    least = reduceBlock(Pool::Min, least, 1);
    if (threadIdx.x != 0)
        return;
    double* const peaks = work.peaks + 2 * (blockIdx.x * work.peakParts + blockIdx.y);
    peaks[0] = least;
    peaks[1] = peak;
}

/// One thread for each segment.
__device__ inline void findSegmentScale(const SegmentWork& work) {
    const int64_t index = threadInGrid();
    if (index >= work.segmentCount)
        return;
    SegmentRecord& segment = work.segments[index];
    double least = HUGE_VAL;
    double peak = 0;
    for (int64_t part = index * work.peakParts; part < (index + 1) * work.peakParts; ++part) {
        least = fmin(least, work.peaks[2 * part]);
        peak = fmax(peak, work.peaks[2 * part + 1]);
    }
    if (segment.frames > 1 && isDwarfed(least, peak))
        *work.dwarfed = 1;
    const int exponent = blockExponent(peak, work.samples.type == NumberType::F32);
    segment.sampleScale = ldexp(1.0, exponent);
    segment.powerScale = blockPowerScale(exponent, work.samples.gain);
}

/// One block for each segment (x) and frame (y).
__device__ inline void findFrameMean(const SegmentWork& work) {
    const SegmentRecord& segment = work.segments[blockIdx.x];
    if (blockIdx.y >= segment.frames)
        return;
    const int parts = work.samples.parts;
    // Summing differences from the first sample keeps a large offset from swamping the sum's precision.
    double origin = 0;
    const double own = withStoredType(work.samples.type, [&]<class Stored>(Stored) {
        const Stored* numbers = numbersAt<Stored>(work.samples, segment.firstSample + blockIdx.y * work.hop);
        origin = double(valueOf(numbers[threadIdx.x & (parts - 1)]));
        double sum = 0;
        double carry = 0;
#pragma unroll 2
        for (int at = threadIdx.x; at < work.size * parts; at += blockDim.x)
            addToMean<Stored>(sum, carry, double(valueOf(numbers[at])) - origin);
        return sum;
    });
    const double sum = reduceBlock(Pool::Mean, own, parts);
    if (threadIdx.x < parts)
        work.means[2 * (blockIdx.x * work.maxFrames + blockIdx.y) + threadIdx.x] =
            origin + sum / double(work.size);
}

} // namespace sidelobe::gpu
