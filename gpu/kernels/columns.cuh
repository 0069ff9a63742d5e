#pragma once

// The first half of a large FFT. The frame is C rows of L points, one after the other. This takes the DFT of
// each column, turns bin k of column n by k n / (C L), and writes the rows. The FFT of row k then gives bins
// k, k + C and so on.

#include "gpu/kernels/frame_loader.cuh"
#include "gpu/kernels/fused_shape.h"

namespace sidelobe::gpu {

/// Blocks run over the columns (x) and the segments (y). A column of 256 points is shared by 16 threads.
template <int ColumnSize>
__device__ __forceinline__ void transformColumns(const SegmentWork& work) {
    using Point = Complex<float>;
    constexpr int parts = ColumnSize / 16;
    constexpr int width = columnThreads / parts;
    __shared__ Point tile[16 * columnThreads];
    const int length = int(work.size) / ColumnSize;
    const int part = int(threadIdx.x / width % parts);
    const int column = int(blockIdx.x * width + threadIdx.x % width);
    FrameLoader<16, float> loader(work, blockIdx.y, part * length + column, parts * length);

    float weights[16];
    Point turns[16];
#pragma unroll
    for (int r = 0; r < 16; ++r) {
        const int row = part + parts * r;
        weights[r] = __ldg(static_cast<const float*>(work.window) + row * length + column);
        turns[r] = turnedBack(float(row * column) / float(work.size));
    }
    [[maybe_unused]] Point twiddles[8];
    if constexpr (parts > 1) {
#pragma unroll
        for (int entry = 0; entry < 8; ++entry)
            twiddles[entry] = turnedBack(shiftedTurns(float(part) / 16, entry));
    }

    const SegmentRecord& segment = work.segments[blockIdx.y];
    const int frames = segment.frames;
    Point* out =
        static_cast<Point*>(work.batch) + (segment.firstSlot * work.rowCount + part) * length + column;
    for (int frame = 0; frame < frames; ++frame, out += work.rowCount * length) {
        Point points[16];
        Point bins[16];
        loader.load(
            frame, tile + threadIdx.x, columnThreads, [] { __syncthreads(); }, points);
        if (frame + 1 < frames)
            prefetch(loader.addressOf(frame + 1) +
                     int(threadIdx.x % 16) * parts * length * loader.pointBytes());
#pragma unroll
        for (int r = 0; r < 16; ++r)
            points[r] = points[r] * weights[r];
        smallDft<16>(points, bins);
        if constexpr (parts > 1) {
            __syncthreads();
#pragma unroll
            for (int r = 0; r < 16; ++r)
                tile[r * columnThreads + threadIdx.x] = bins[r];
            __syncthreads();
#pragma unroll
            for (int r = 0; r < 16; ++r)
                points[r] = tile[part * columnThreads + r * width + threadIdx.x % width];
            shiftedDft<16>(points, twiddles, bins);
        }
#pragma unroll
        for (int r = 0; r < 16; ++r)
            if (part + parts * r < work.rowCount)
                out[parts * r * length] = bins[r] * turns[r];
    }
}

} // namespace sidelobe::gpu
