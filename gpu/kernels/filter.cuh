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

/// Calls visit with a function that reads a part of a block's sample. Few blocks need the mirror, and the
/// others then load with no branch between.
template <class Visitor>
__device__ void withBlockReader(const ConvolveWork& work, int64_t block, int lanes, Visitor visit) {
    const int64_t first = work.blocks.firstInput(work.firstBlock + block);
    const int64_t end = work.blocks.firstInput(work.firstBlock + block + lanes - 1) + work.blocks.size;
    if (first < 0 || end > work.inputCount) {
        visit(std::integral_constant<int, 1>(), [&](int at, int part) {
            return withStoredType(work.input.type, [&]<class Stored>(Stored) {
                return inputAt<Stored>(work, first + at, part);
            });
        });
        return;
    }
    withStoredType(work.input.type, [&]<class Stored>(Stored) {
        visit(std::integral_constant<int, 4>(),
              [&](int at, int part) { return valueAt<Stored>(work.input, first + at, part); });
    });
}

__device__ inline int exponentOf(const BlockSurvey& survey) {
    return blockExponent(__hiloint2double(survey.peakUpperBits, 0), false);
}

/// Joins a block's samples from `first` up to `end` to its survey. Returns whether this thread met a gap.
__device__ inline bool surveySamples(const ConvolveWork& work, int64_t block, int first, int end,
                                     BlockSurvey& survey) {
    constexpr int upperOfInfinity = 0x7ff00000;
    int peak = 0;
    bool hasGaps = false;
    withBlockReader(work, block, 1, [&](auto unrolling, auto read) {
        for (int part = 0; part < work.input.parts; ++part) {
            const auto size = int(work.blocks.size);
            const double offset = blockOffset(read(0, part), read(size / 2, part), read(size - 1, part));
            if (first == 0 && threadIdx.x == 0)
                survey.offsets[part] = offset;
#pragma unroll(decltype(unrolling)::value)
            for (int at = first + threadIdx.x; at < end; at += filterThreads) {
                const int upper = __double2hiint(read(at, part) - offset) & INT32_MAX;
                hasGaps |= upper >= upperOfInfinity;
                peak = max(peak, upper < upperOfInfinity ? upper : 0);
            }
        }
    });
    for (int distance = 16; distance > 0; distance /= 2)
        peak = max(peak, __shfl_down_sync(wholeWarp, peak, distance));
    if (threadIdx.x % 32 == 0)
        atomicMax(&survey.peakUpperBits, peak);
    if (hasGaps)
        atomicOr(&survey.hasGaps, 1);
    return hasGaps;
}

/// Gives `store` the points of one FFT from `first` up to `end`, scaled, with zeros for gaps.
template <class Real, class Store>
__device__ void gatherPoints(const ConvolveWork& work, int64_t block, const BlockSurvey* surveys, int first,
                             int end, Store store) {
    const int lanes = work.blocks.lanes;
    const int startOfQ = (lanes - 1) * int(work.blocks.outputs * work.blocks.down);
    const double scaleI = ldexp(1.0, exponentOf(surveys[0]));
    const double scaleQ =
        lanes == 2 || work.input.parts == 2 ? ldexp(1.0, exponentOf(surveys[lanes - 1])) : 0;
    const double offsetI = surveys[0].offsets[0];
    const double offsetQ = surveys[lanes - 1].offsets[work.input.parts - 1];
    const auto clean = [](Real value) { return isfinite(value) ? value : 0; };
    withBlockReader(work, block, lanes, [&](auto unrolling, auto read) {
#pragma unroll(decltype(unrolling)::value)
        for (int at = first + threadIdx.x; at < end; at += filterThreads)
            store(at,
                  Complex<Real>{clean(Real((read(at, 0) - offsetI) * scaleI)),
                                clean(Real((read(at + startOfQ, work.input.parts - 1) - offsetQ) * scaleQ))});
    });
}

__device__ inline void surveyPiece(const ConvolveWork& work) {
    const Piece piece(work.blocks);
    const bool hasGaps = __syncthreads_or(surveySamples(
        work, piece.index, piece.first, piece.first + filterPieceSamples, work.surveys[piece.index]));
    if (threadIdx.x == 0)
        work.pieceHasGaps[blockIdx.x] = hasGaps;
}

template <class Real>
__device__ void gatherBlocks(const ConvolveWork& work) {
    const Piece piece(work.blocks);
    const int64_t block = int64_t(piece.index) * work.blocks.lanes;
    auto* const out = static_cast<Complex<Real>*>(work.batch) + piece.index * work.blocks.size;
    gatherPoints<Real>(work, block, work.surveys + block, piece.first, piece.first + filterPieceSamples,
                       [&](int at, Complex<Real> point) { out[at] = point; });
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
__device__ inline bool reachesGap(const ConvolveWork& work, int64_t block, int place) {
    const int64_t firstPiece = block * (work.blocks.size / filterPieceSamples);
    const int64_t first = work.blocks.firstInput(work.firstBlock + block);
    for (int at = place - int(work.blocks.taps) + 1; at <= place; ++at) {
        if (work.pieceHasGaps != nullptr && work.pieceHasGaps[firstPiece + at / filterPieceSamples] == 0) {
            at |= filterPieceSamples - 1;
            continue;
        }
        for (int part = 0; part < work.input.parts; ++part)
            if (!isfinite(withStoredType(work.input.type, [&]<class Stored>(Stored) {
                    return inputAt<Stored>(work, first + at, part);
                })))
                return true;
    }
    return false;
}

/// Writes the outputs of one FFT from `first` up to `end`. `load` gives its points.
template <class Load>
__device__ void scatterOutputs(const ConvolveWork& work, int64_t firstBlock, const BlockSurvey* surveys,
                               int first, int end, Load load) {
    const FilterBlocks& blocks = work.blocks;
    for (int lane = 0; lane < blocks.lanes; ++lane) {
        const int64_t origin = (work.firstBlock + firstBlock + lane) * blocks.outputs - work.out.first;
        const auto from = int(max(int64_t(first), min(-origin, blocks.outputs)));
        const auto to = int(min(min(int64_t(end), blocks.outputs), work.out.end - work.out.first - origin));
        const bool hasGaps = surveys[lane].hasGaps != 0;
        const double unscale = unscaleFactor(exponentOf(surveys[lane]));
        const double* const offsets = surveys[lane].offsets;
        const double levelI = offsets[0] * work.tapSum[0] - offsets[1] * work.tapSum[1];
        const double levelQ = offsets[0] * work.tapSum[1] + offsets[1] * work.tapSum[0];
        for (int output = from + threadIdx.x; output < to; output += filterThreads) {
            const auto place = int(blocks.place(output));
            const double scale = hasGaps && reachesGap(work, firstBlock + lane, place) ? NAN : unscale;
            const auto value = load(place);
            double* const out = work.out.data + (origin + output) * work.out.parts;
            out[0] = (lane == 0 ? value.re : value.im) * scale + levelI;
            if (work.out.parts == 2)
                out[1] = value.im * scale + levelQ;
        }
    }
}

/// Here a piece is one of an FFT's outputs.
template <class Real>
__device__ void scatterBlocks(const ConvolveWork& work) {
    const Piece piece(work.blocks);
    const int64_t block = int64_t(piece.index) * work.blocks.lanes;
    const auto* const made = static_cast<const Complex<Real>*>(work.batch) + piece.index * work.blocks.size;
    scatterOutputs(work, block, work.surveys + block, piece.first, piece.first + filterPieceSamples,
                   [&](int at) { return made[at]; });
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
