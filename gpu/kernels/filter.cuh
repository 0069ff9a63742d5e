#pragma once

// The kernels of `filter`. Those of a convolution lie around cuFFT. Each of their thread blocks has 256
// threads, and takes one piece of one block of samples.

#include "gpu/kernels/map.cuh"

namespace sidelobe::gpu {

inline constexpr int filterThreads = 256;

/// Where this thread block's piece lies.
struct Piece {
    __device__ explicit Piece(const FilterBlocks& blocks) {
        const auto pieces = unsigned(blocks.size / filterPieceSamples);
        index = blockIdx.x / pieces;
        first = int(blockIdx.x - index * pieces) * filterPieceSamples;
    }

    unsigned index; ///< of the block or the FFT, within the batch
    int first;
};

template <class Stored>
__device__ double inputAt(const ConvolveWork& work, int64_t sample, int part) {
    return valueAt<Stored>(work.input, mirrored(sample, work.inputCount), part);
}

__device__ inline int exponentOf(const BlockSurvey& survey) {
    return blockExponent(__longlong_as_double(int64_t(survey.peakBits)), false);
}

__device__ inline void surveyPiece(const ConvolveWork& work) {
    const Piece piece(work.blocks);
    const int64_t first = work.blocks.firstInput(work.firstBlock + piece.index) + piece.first + threadIdx.x;
    double peak = 0;
    bool hasGaps = false;
    withStoredType(work.input.type, [&]<class Stored>(Stored) {
        for (int part = 0; part < work.input.parts; ++part) {
#pragma unroll
            for (int at = 0; at < filterPieceSamples; at += filterThreads) {
                const double size = fabs(inputAt<Stored>(work, first + at, part));
                hasGaps |= !(size < HUGE_VAL);
                peak = size < HUGE_VAL && size > peak ? size : peak;
            }
        }
    });
    // Only the exponent counts, and that is in the upper half.
    int upper = __double2hiint(peak);
    for (int distance = 16; distance > 0; distance /= 2)
        upper = max(upper, __shfl_down_sync(wholeWarp, upper, distance));
    if (threadIdx.x % 32 == 0)
        atomicMax(&work.surveys[piece.index].peakBits, static_cast<unsigned long long>(upper) << 32);
    hasGaps = __syncthreads_or(hasGaps) != 0;
    if (threadIdx.x != 0)
        return;
    work.pieceHasGaps[blockIdx.x] = hasGaps;
    if (hasGaps)
        atomicOr(&work.surveys[piece.index].hasGaps, 1);
}

template <class Real>
__device__ void gatherBlocks(const ConvolveWork& work) {
    const Piece piece(work.blocks);
    const int64_t blockI = int64_t(piece.index) * work.blocks.lanes;
    const int64_t blockQ = blockI + work.blocks.lanes - 1;
    const int64_t firstI = work.blocks.firstInput(work.firstBlock + blockI);
    const int64_t firstQ = work.blocks.firstInput(work.firstBlock + blockQ);
    const bool hasQ = work.blocks.lanes == 2 || work.input.parts == 2;
    const double scaleI = ldexp(1.0, exponentOf(work.surveys[blockI]));
    const double scaleQ = hasQ ? ldexp(1.0, exponentOf(work.surveys[blockQ])) : 0;
    auto* const out = static_cast<Complex<Real>*>(work.batch) + piece.index * work.blocks.size;
    const auto clean = [](double value) { return fabs(value) < HUGE_VAL ? value : 0; };
    withStoredType(work.input.type, [&]<class Stored>(Stored) {
        Complex<Real> values[filterPieceSamples / filterThreads];
        const int first = piece.first + threadIdx.x;
#pragma unroll
        for (int at = 0; at < filterPieceSamples; at += filterThreads)
            values[at / filterThreads] = {
                Real(clean(inputAt<Stored>(work, firstI + first + at, 0)) * scaleI),
                Real(clean(inputAt<Stored>(work, firstQ + first + at, work.input.parts - 1)) * scaleQ)};
#pragma unroll
        for (int at = 0; at < filterPieceSamples; at += filterThreads)
            out[first + at] = values[at / filterThreads];
    });
}

template <class Real>
__device__ void applyResponse(const ConvolveWork& work) {
    const Piece piece(work.blocks);
    auto* __restrict__ const bins = static_cast<Complex<Real>*>(work.batch) + piece.index * work.blocks.size;
    const auto* __restrict__ const response = static_cast<const Complex<Real>*>(work.response);
#pragma unroll
    for (int step = 0; step < filterPieceSamples; step += filterThreads) {
        const int at = piece.first + step + threadIdx.x;
        const Complex<Real> bin = bins[at];
        const Complex<Real> gain = response[at];
        bins[at] = {bin.re * gain.re - bin.im * gain.im, bin.re * gain.im + bin.im * gain.re};
    }
}

/// Whether the taps of the output at `place` of a block reach a sample that is not finite.
__device__ inline bool reachesGap(const ConvolveWork& work, int64_t block, int64_t place) {
    const uint8_t* const pieces = work.pieceHasGaps + block * (work.blocks.size / filterPieceSamples);
    const int64_t first = work.blocks.firstInput(work.firstBlock + block);
    return withStoredType(work.input.type, [&]<class Stored>(Stored) {
        for (int64_t at = place - work.blocks.taps + 1; at <= place; ++at) {
            if (pieces[at / filterPieceSamples] == 0) {
                at |= filterPieceSamples - 1;
                continue;
            }
            for (int part = 0; part < work.input.parts; ++part)
                if (!isfinite(inputAt<Stored>(work, first + at, part)))
                    return true;
        }
        return false;
    });
}

/// Here a piece is one of an FFT's outputs.
template <class Real>
__device__ void scatterBlocks(const ConvolveWork& work) {
    const FilterBlocks& blocks = work.blocks;
    const Piece piece(blocks);
    const auto* const made = static_cast<const Complex<Real>*>(work.batch) + piece.index * blocks.size;
    const int end = min(piece.first + filterPieceSamples, int(blocks.outputs));
    for (int lane = 0; lane < blocks.lanes; ++lane) {
        const int64_t block = int64_t(piece.index) * blocks.lanes + lane;
        const BlockSurvey survey = work.surveys[block];
        const double unscale = unscaleFactor(exponentOf(survey));
        for (int output = piece.first + threadIdx.x; output < end; output += filterThreads) {
            const int64_t sample = (work.firstBlock + block) * blocks.outputs + output;
            if (sample < work.out.first || sample >= work.out.end)
                continue;
            const int64_t place = blocks.place(output);
            const double scale = survey.hasGaps != 0 && reachesGap(work, block, place) ? NAN : unscale;
            const Complex<Real> value = made[place];
            double* const out = work.out.data + (sample - work.out.first) * work.out.parts;
            out[0] = (lane == 0 ? value.re : value.im) * scale;
            if (work.out.parts == 2)
                out[1] = value.im * scale;
        }
    }
}

/// A thread for each number of the result.
__device__ inline void resampleNumber(const ResampleWork& work) {
    const int64_t sample = work.out.first + threadInGrid() / work.out.parts;
    if (sample >= work.out.end)
        return;
    const auto part = int(threadInGrid() % work.out.parts);
    const int width = work.polyphase.width;
    const Polyphase::Place place = work.polyphase.place(sample);
    const double* const taps = work.taps + place.row * width;
    double sum = 0;
    withStoredType(work.input.type, [&]<class Stored>(Stored) {
        for (int at = 0; at < width; ++at)
            sum += (taps[at] + (taps[width + at] - taps[at]) * place.fraction) *
                   valueAt<Stored>(work.input, mirrored(place.firstInput + at, work.inputCount), part);
    });
    work.out.data[threadInGrid()] = isfinite(sum) ? sum : NAN;
}

} // namespace sidelobe::gpu
