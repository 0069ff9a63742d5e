#pragma once

// A whole block of a convolution in one kernel: both FFTs stay in shared memory. The inverse is the forward
// FFT between two conjugations.

#include "gpu/kernels/filter.cuh"
#include "gpu/kernels/fused_fft.cuh"

namespace sidelobe::gpu {

using FilterFft = FusedFft<fusedFilterSize, float>;
using Point = FilterFft::Point;
static_assert(FilterFft::threads == filterThreads);

/// The place in the tile of a point, in natural order, that avoids bank conflicts.
__device__ inline int paddedPlace(int point) {
    return point + point / 16;
}

/// Transforms the tile, whose points are in natural order. Each thread gets its bins of binOf().
__device__ __forceinline__ void transformTile(const void* twiddles, Point* tile, Point* bins) {
    __syncthreads();
#pragma unroll
    for (int r = 0; r < FilterFft::points; ++r)
        bins[r] = tile[paddedPlace(threadIdx.x + r * filterThreads)];
    FilterFft(twiddles, tile).transform(bins);
    __syncthreads();
}

/// Turns the taps, in place, into the response as the threads of fusedFilter() hold it.
__device__ inline void fusedResponse(const ConvolveWork& work) {
    __shared__ Point tile[FusedShape{fusedFilterSize}.tilePoints()];
    auto* const response = static_cast<Point*>(work.response);
    for (int at = threadIdx.x; at < fusedFilterSize; at += filterThreads)
        tile[paddedPlace(at)] = at < work.blocks.taps ? response[at] : Point{0, 0};
    Point bins[FilterFft::points];
    transformTile(work.twiddles, tile, bins);
#pragma unroll
    for (int index = 0; index < FilterFft::points; ++index)
        response[index * filterThreads + threadIdx.x] = bins[index];
}

__device__ inline void fusedFilter(const ConvolveWork& work) {
    __shared__ Point tile[FusedShape{fusedFilterSize}.tilePoints()];
    __shared__ BlockSurvey surveys[2];
    const int64_t firstBlock = int64_t(blockIdx.x) * work.blocks.lanes;
    if (threadIdx.x < 2)
        surveys[threadIdx.x] = {};
    __syncthreads();
    for (int lane = 0; lane < work.blocks.lanes; ++lane)
        surveySamples(work, firstBlock + lane, 0, fusedFilterSize, surveys[lane]);
    __syncthreads();
    gatherPoints<float>(work, firstBlock, surveys, 0, fusedFilterSize,
                        [&](int at, Point point) { tile[paddedPlace(at)] = point; });

    const auto* const response = static_cast<const Point*>(work.response);
#pragma unroll 1
    for (int pass = 0; pass < 2; ++pass) {
        Point bins[FilterFft::points];
        transformTile(work.twiddles, tile, bins);
#pragma unroll
        for (int index = 0; index < FilterFft::points; ++index) {
            const Point bin =
                pass == 0 ? bins[index] * response[index * filterThreads + threadIdx.x] : bins[index];
            tile[paddedPlace(FilterFft::binOf(index))] = {bin.re, -bin.im};
        }
    }
    __syncthreads();
    scatterOutputs(work, firstBlock, surveys, 0, fusedFilterSize,
                   [&](int at) { return tile[paddedPlace(at)]; });
}

} // namespace sidelobe::gpu
