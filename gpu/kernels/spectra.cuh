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

/// A block for some frames (y) of each segment (x).
template <int Size>
__device__ __forceinline__ void fusedSpectra(const SpectraWork& work) {
    __shared__ Point tile[16 * FusedShape<Size>::rowPitch];
    const SegmentWork source = work.sources[blockIdx.z];
    SegmentRecord& segment = source.segments[blockIdx.x];
    const int first = blockIdx.y * spectraBlockFrames;
    const int end = min(first + spectraBlockFrames, segment.frames);
    const int sampleBytes = bytesOf(source.samples.type) * source.samples.parts;
    Point* out = static_cast<Point*>(work.spectra) + blockIdx.z * work.sourcePitch +
                 (segment.firstSlot + first) * work.framePitch;
    int64_t firstSample = segment.firstSample + first * source.hop;
    uint32_t finite = 0;
    for (int frame = first; frame < end; ++frame, firstSample += source.hop, out += work.framePitch) {
        Point points[16];
        Point bins[16];
        loadFrame<Size, false>(source, firstSample, frame, tile, points);
        if (frame + 1 < end)
            prefetchNextFrame(source, sampleBytes, firstSample);
        transformFrame<Size>(source.twiddles, tile, points, bins);
        finite |= isfinite(bins[0].power()) ? 1U << frame : 0;
#pragma unroll
        for (int index = 0; index < 16; ++index)
            if (const int bin = FusedShape<Size>::binOf(index); bin < int(source.bins))
                out[bin] = bins[index];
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
