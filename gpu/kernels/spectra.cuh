#pragma once

// The spectra of each frame of several channels, which run along z of the grid.

#include "gpu/kernels/channel_parameters.h"
#include "gpu/kernels/fused.cuh"
#include "gpu/kernels/survey.cuh"

namespace sidelobe::gpu {

/// One thread for each segment.
__device__ inline void describeSegment(const SpectraWork& work) {
    const int segment = int(threadInGrid());
    if (segment >= work.segments)
        return;
    const SegmentWork& source = work.sources[blockIdx.z];
    SegmentRecord record;
    record.firstSlot = segment * work.segmentFrames;
    record.firstSample = work.firstSample + record.firstSlot * source.hop;
    record.frames = min(work.segmentFrames, work.frames - record.firstSlot);
    source.segments[segment] = record;
}

__device__ inline void findSourceScale(const SpectraWork& work) {
    if (needsBlockScale(work.sources[blockIdx.z].samples.type))
        findSegmentScale(work.sources[blockIdx.z]);
}

__device__ inline void findSourceMean(const SpectraWork& work) {
    findFrameMean(work.sources[blockIdx.z]);
}

/// The spectrum of a frame of Size samples. Returns this thread's first bin.
template <int Size>
__device__ __forceinline__ Point wholeSpectrum(const SegmentWork& source, int frame, Point* tile,
                                               Point* out) {
    Point points[16];
    Point bins[16];
    loadFrame<Size, false>(source, 0, frame, tile, points);
    transformFrame<Size>(source.twiddles, tile, points, bins);
#pragma unroll
    for (int index = 0; index < 16; ++index)
        if (const int bin = FusedShape<Size>::binOf(index); bin < int(source.bins))
            out[bin] = bins[index];
    return bins[0];
}

/// The same for 2 Size real samples, of which the even ones are taken as I and the odd ones as Q. The window
/// is halved, and a table of turns by bin / (2 Size) follows the twiddles.
template <int Size>
__device__ __forceinline__ Point realSpectrum(const SegmentWork& source, int frame, Point* tile, Point* out) {
    constexpr int threads = FusedShape<Size>::threads;
    Point points[16];
    Point bins[16];
    withStoredType(source.samples.type, [&]<class Stored>(Stored) {
        const FrameReader<Stored, float> reader(source, blockIdx.x, frame);
#pragma unroll
        for (int r = 0; r < 16; ++r)
            points[r] = reader.pair(int(threadIdx.x) + r * threads);
    });
    float weights[32];
    loadTable<32>(static_cast<const float*>(source.window), threads, threadIdx.x, weights);
#pragma unroll
    for (int r = 0; r < 16; ++r)
        points[r] = {points[r].re * weights[2 * r], points[r].im * weights[2 * r + 1]};
    transformFrame<Size>(source.twiddles, tile, points, bins);

    const auto padded = [](int bin) { return bin + bin / 16; };
    __syncthreads();
#pragma unroll
    for (int index = 0; index < 16; ++index)
        tile[padded(FusedShape<Size>::binOf(index))] = bins[index];
    __syncthreads();
    float turns[16];
    loadTable<16>(source.twiddles + 2 * (Size + threads), threads, threadIdx.x, turns);
#pragma unroll
    for (int r = 0; r < 8; ++r) {
        const int bin = int(threadIdx.x % threads) + r * threads;
        const Point low = tile[padded(bin)];
        const Point high = tile[padded((Size - bin) % Size)];
        const Point even{low.re + high.re, low.im - high.im};
        const Point odd = Point{low.im + high.im, high.re - low.re} * Point{turns[2 * r], turns[2 * r + 1]};
        out[bin] = {even.re + odd.re, even.im + odd.im};
        out[Size - bin] = {even.re - odd.re, odd.im - even.im};
    }
    if (threadIdx.x == 0)
        out[Size / 2] = {2 * tile[padded(Size / 2)].re, -2 * tile[padded(Size / 2)].im};
    return bins[0];
}

/// A block for some frames (y) of each segment (x).
template <int Size, bool Real>
__device__ __forceinline__ void fusedSpectra(const SpectraWork& work) {
    __shared__ Point tile[16 * FusedShape<Size>::rowPitch];
    const SegmentWork source = work.sources[blockIdx.z];
    SegmentRecord& segment = source.segments[blockIdx.x];
    const int first = blockIdx.y * spectraBlockFrames;
    const int end = min(first + spectraBlockFrames, segment.frames);
    const int firstSlot = segment.firstSlot;
    const int sampleBytes = bytesOf(source.samples.type) * source.samples.parts;
    int64_t firstSample = segment.firstSample + first * source.hop;
    uint32_t finite = 0;
    for (int frame = first; frame < end; ++frame, firstSample += source.hop) {
        if (frame + 1 < end)
            prefetchNextFrame(source, sampleBytes, firstSample);
        Point* const out = static_cast<Point*>(work.spectra) + blockIdx.z * work.sourcePitch +
                           (firstSlot + frame) * work.framePitch;
        Point bin;
        if constexpr (Real)
            bin = realSpectrum<Size>(source, frame, tile, out);
        else
            bin = wholeSpectrum<Size>(source, frame, tile, out);
        finite |= isfinite(bin.power()) ? 1U << frame : 0;
    }
    if (threadIdx.x == 0)
        atomicOr(&segment.finiteMask, finite);
}

/// Takes one source's spectra from cuFFT's batch, with a thread for each bin (x) of each frame (y).
template <class Real>
__device__ void keepSpectra(const SpectraWork& work) {
    const SegmentWork& source = *work.sources;
    const int64_t bin = threadInGrid();
    const int frame = blockIdx.y;
    if (bin >= source.bins)
        return;
    const Complex<Real> value = static_cast<const Complex<Real>*>(source.batch)[frame * source.size + bin];
    static_cast<Complex<Real>*>(work.spectra)[frame * work.framePitch + bin] = value;
    if (bin == 0 && isfinite(value.power()))
        atomicOr(&source.segments[frame / work.segmentFrames].finiteMask, 1U << frame % work.segmentFrames);
}

} // namespace sidelobe::gpu
