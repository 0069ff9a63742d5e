#pragma once

// The spectra of each frame of several channels, which run along z of the grid.

#include "gpu/kernels/batch.cuh"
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

__device__ inline void findSourcePeak(const SpectraWork& work) {
    if (needsBlockScale(work.sources[blockIdx.z].samples.type))
        findSegmentPeaks(work.sources[blockIdx.z]);
}

__device__ inline void findSourceScale(const SpectraWork& work) {
    if (needsBlockScale(work.sources[blockIdx.z].samples.type))
        findSegmentScale(work.sources[blockIdx.z]);
}

__device__ inline void findSourceMean(const SpectraWork& work) {
    findFrameMean(work.sources[blockIdx.z]);
}

/// Blocks run over the rows, and then over a few frames of the segment at a time (x).
template <int Size, class Real>
__device__ __forceinline__ void fusedSpectra(const SpectraWork& work) {
    using Point = Complex<Real>;
    const SegmentWork source = work.sources[blockIdx.z];
    SegmentSpectra<Size, Real> spectra(source, blockIdx.x % source.rowCount);
    const int first = blockIdx.x / source.rowCount * spectraBlockFrames;
    const int end = min(first + spectraBlockFrames, spectra.rounds());
    Point* const out = static_cast<Point*>(work.spectra) + blockIdx.z * work.sourcePitch +
                       spectra.record().firstSlot * work.framePitch;
    uint32_t finite = 0;
    for (int frame = first; frame < end; ++frame) {
        Point bins[FusedShape{Size}.points()];
        const Point middle = spectra.make(frame, bins);
        const bool wanted = frame < spectra.frames();
        finite |= wanted && isfinite(bins[0].power()) ? 1U << frame : 0;
        spectra.store(bins, middle, wanted, out + frame * work.framePitch);
    }
    if (spectra.leads())
        atomicOr(&spectra.record().finiteMask, finite);
}

/// Takes one source's spectra from cuFFT's batch, with a thread for each bin (x) of each frame (y).
template <class Real>
__device__ void keepSpectra(const SpectraWork& work) {
    const SegmentWork& source = *work.sources;
    const int64_t bin = threadInGrid();
    const int frame = blockIdx.y;
    if (bin >= source.bins)
        return;
    const Complex<Real> value = BatchBin<Real>(source, int(bin)).of(frame);
    static_cast<Complex<Real>*>(work.spectra)[frame * work.framePitch + bin] = value;
    if (bin == 0 && isfinite(value.power()))
        atomicOr(&source.segments[frame / work.segmentFrames].finiteMask, 1U << frame % work.segmentFrames);
}

} // namespace sidelobe::gpu
