#pragma once

// From spectra to their mean products. A segment is summed in the job's precision, and segments are joined in
// double. Each sum has one owner, so its order is fixed.

#include "gpu/kernels/channel_parameters.h"
#include "gpu/kernels/common.cuh"

namespace sidelobe::gpu {

struct Pair {
    int input;
    int output;
};

/// The pair at that place of a triangle, as ProductsJob::placeOf() counts.
__device__ inline Pair pairOfTriangle(int64_t place) {
    const auto output = int64_t((sqrt(8.0 * double(place) + 1) - 1) / 2);
    return {int(place - output * (output + 1) / 2), int(output)};
}

/// What undoes a segment's scale, which is a power of two, and applies the gain.
__device__ inline double rootScale(double gain, double sampleScale) {
    return gain * __hiloint2double(0x7fe00000 - __double2hiint(sampleScale), 0);
}

/// The first segment of a share.
__device__ inline int startOfShare(const ProductsWork& work, int share) {
    return work.in.segments * share / work.shares;
}

/// Where a pair's first plane has a bin of the FFT, in the sums of the block's share (z).
__device__ inline int64_t placeOfSum(const ProductsWork& work, int64_t pair, int64_t bin) {
    const int64_t raised = bin + (work.scale.complex != 0 ? work.bins / 2 : 0);
    return (blockIdx.z * work.pairs + pair) * work.pairSize() +
           (raised < work.bins ? raised : raised - work.bins);
}

/// A sum of segments. Only double precision needs Kahan's carry.
template <class Real>
class SegmentSum {
public:
    __device__ void add(double value) {
        if constexpr (std::is_same_v<Real, double>)
            addWithCarry(total_, carry_, value);
        else
            total_ += value;
    }

    /// Adds what earlier chunks have left at that place of the sums.
    __device__ void addEarlier(const ProductsWork& work, int64_t at) {
        const double own = total_ - carry_;
        total_ = work.sums[at];
        if constexpr (std::is_same_v<Real, double>)
            carry_ = work.carries[at];
        add(own);
    }

    __device__ void store(const ProductsWork& work, int64_t at) const {
        work.sums[at] = total_;
        if constexpr (std::is_same_v<Real, double>)
            work.carries[at] = carry_;
    }

    __device__ double total() const { return total_; }

private:
    double total_ = 0;
    double carry_ = 0;
};

/// One input against each output. A thread has one bin of one pair.
template <class Real>
__device__ void multiplyPairs(const ProductsWork& work) {
    const SpectraWork& in = work.in;
    const int64_t pair = blockIdx.x % work.pairs;
    const int64_t bin = blockIdx.x / work.pairs * blockDim.x + threadIdx.x;
    if (bin >= work.bins)
        return;
    const SegmentWork& input = in.sources[0];
    const SegmentWork& output = in.sources[pair + 1];
    const auto* const spectra = static_cast<const Complex<Real>*>(in.spectra) + bin;
    const int64_t place = placeOfSum(work, pair, bin);
    SegmentSum<Real> sums[4];
#pragma unroll
    for (int plane = 0; plane < 4; ++plane)
        sums[plane].addEarlier(work, place + plane * work.bins);
    for (int segment = startOfShare(work, blockIdx.z); segment < startOfShare(work, blockIdx.z + 1);
         ++segment) {
        const SegmentRecord& ofInput = input.segments[segment];
        const SegmentRecord& ofOutput = output.segments[segment];
        const uint32_t finite = ofInput.finiteMask & ofOutput.finiteMask;
        const int frames = ofInput.frames;
        const Complex<Real>* at = spectra + ofInput.firstSlot * in.framePitch;
        // The two halves of the imaginary part are kept apart, so that a channel with itself has none.
        Real real = 0, reIm = 0, imRe = 0, inputPower = 0, outputPower = 0;
#pragma unroll 4
        for (int frame = 0; frame < frames; ++frame, at += in.framePitch) {
            Complex<Real> x = at[0];
            Complex<Real> y = at[(pair + 1) * in.sourcePitch];
            if ((finite >> frame & 1) == 0)
                x = y = {0, 0};
            real += fma(x.re, y.re, x.im * y.im);
            reIm = fma(x.re, y.im, reIm);
            imRe = fma(x.im, y.re, imRe);
            inputPower += fma(x.re, x.re, x.im * x.im);
            outputPower += fma(y.re, y.re, y.im * y.im);
        }
        const double a = rootScale(input.samples.gain, ofInput.sampleScale);
        const double b = rootScale(output.samples.gain, ofOutput.sampleScale);
        sums[0].add(a * b * real);
        sums[1].add(a * b * (reIm - imRe));
        sums[2].add(a * a * inputPower);
        sums[3].add(b * b * outputPower);
    }
#pragma unroll
    for (int plane = 0; plane < 4; ++plane)
        sums[plane].store(work, place + plane * work.bins);
}

/// A few frames of a square's inputs and then of its outputs, with zeros for those that are left out. On the
/// diagonal, the inputs are the outputs.
template <class Real, bool Diagonal>
struct SquareTile {
    static constexpr int side = squareSide(sizeof(Real));
    static constexpr int firstOutput = Diagonal ? 0 : side;
    static constexpr int channels = firstOutput + side;
    static constexpr int frames = Diagonal ? 16 : 8;

    Complex<Real> points[frames][channels][squareBins];
    double scales[channels];
};

template <class Real>
__device__ int squaresOf(const ProductsWork& work) {
    const int across = (work.in.sourceCount - 1) / squareSide(sizeof(Real)) + 1;
    return across * (across + 1) / 2;
}

/// Carries a share of one bin of one channel into the tiles, and holds the next while the last is in use.
/// Past an end it takes the last channel, bin or frame again, which saves branches.
template <class Real, bool Diagonal>
class TileLoader {
public:
    using Tile = SquareTile<Real, Diagonal>;

    __device__ TileLoader(const ProductsWork& work, Pair square, int64_t firstBin) {
        const int first = (channel() < Tile::firstOutput ? square.input : square.output) * Tile::side;
        const int source = min(first + channel() % Tile::side, work.in.sourceCount - 1);
        records_ = work.in.sources[source].segments;
        gain_ = work.in.sources[source].samples.gain;
        spectra_ = static_cast<const Complex<Real>*>(work.in.spectra) + source * work.in.sourcePitch +
                   min(firstBin + threadIdx.x % squareBins, work.bins - 1);
    }

    __device__ __forceinline__ void load(const SpectraWork& in, int segment, int first) {
        finite_ = records_[segment].finiteMask;
        sampleScale_ = records_[segment].sampleScale;
        const int slot = segment * in.segmentFrames + first + firstOwn();
#pragma unroll
        for (int frame = 0; frame < ownFrames; ++frame)
            next_[frame] = spectra_[unsigned(min(slot + frame, in.frames - 1)) * unsigned(in.framePitch)];
    }

    __device__ __forceinline__ void store(int first, Tile& tile) const {
        const uint32_t finite = finite_ >> (first + firstOwn());
#pragma unroll
        for (int frame = 0; frame < ownFrames; ++frame)
            tile.points[firstOwn() + frame][channel()][threadIdx.x % squareBins] =
                (finite >> frame & 1) != 0 ? next_[frame] : Complex<Real>{0, 0};
        if (threadIdx.x % squareBins == 0 && firstOwn() == 0)
            tile.scales[channel()] = rootScale(gain_, sampleScale_);
    }

private:
    static constexpr int ownFrames = Tile::frames * Tile::channels * squareBins / squareThreads;
    __device__ static int channel() {
        return threadIdx.x / squareBins % Tile::channels;
    }
    __device__ static int firstOwn() {
        return threadIdx.x % squareThreads / squareBins / Tile::channels * ownFrames;
    }

    const SegmentRecord* records_;
    const Complex<Real>* spectra_;
    double gain_;
    double sampleScale_ = 1;
    uint32_t finite_ = 0;
    Complex<Real> next_[ownFrames] = {};
};

/// Calls visit(r, c) for a thread's pairs. On the diagonal, those with r > c lie below it.
template <int Count, bool Diagonal, class Visitor>
__device__ __forceinline__ void forEachOwnPair(Visitor visit) {
#pragma unroll
    for (int c = 0; c < Count; ++c)
#pragma unroll
        for (int r = 0; r < Count; ++r)
            if (!Diagonal || r <= c)
                visit(r, c);
}

/// A thread has one bin of the inputs row + 8 r and the outputs column + 8 c.
template <class Real, bool Diagonal>
__device__ __forceinline__ void multiplySquare(const ProductsWork& work, Pair square,
                                               SquareTile<Real, Diagonal>* tiles) {
    using Tile = SquareTile<Real, Diagonal>;
    constexpr int count = Tile::side / 8;
    // Neighbouring lanes share an input or an output, which halves the cost of reading the tile.
    const int row = threadIdx.x % 2 + threadIdx.x / 16 % 4 * 2;
    const int column = threadIdx.x / 2 % 2 + threadIdx.x / 64 * 2;
    const int lane = threadIdx.x / 4 % squareBins;
    const SpectraWork& in = work.in;

    const int64_t firstBin = int64_t(blockIdx.x / squaresOf<Real>(work)) * squareBins;
    TileLoader<Real, Diagonal> loader(work, square, firstBin);
    SegmentSum<Real> sums[count][count][2];
    int turn = 0;
    const int endSegment = startOfShare(work, blockIdx.z + 1);
    int segment = startOfShare(work, blockIdx.z);
    if (segment < endSegment)
        loader.load(in, segment, 0);
    for (; segment < endSegment; ++segment) {
        Complex<Real> products[count][count] = {};
#pragma unroll 1
        for (int first = 0; first < in.segmentFrames; first += Tile::frames) {
            Tile& tile = tiles[turn ^= 1];
            loader.store(first, tile);
            const bool isLast = first + Tile::frames >= in.segmentFrames;
            loader.load(in, min(segment + (isLast ? 1 : 0), endSegment - 1),
                        isLast ? 0 : first + Tile::frames);
            // This also keeps the compiler from putting the loads off.
            __syncthreads();
#pragma unroll
            for (int frame = 0; frame < Tile::frames; ++frame) {
                forEachOwnPair<count, Diagonal>([&](int r, int c) {
                    const Complex<Real> x = tile.points[frame][row + 8 * r][lane];
                    const Complex<Real> y = tile.points[frame][Tile::firstOutput + column + 8 * c][lane];
                    Complex<Real>& product = products[r][c];
                    product.re = fma(x.im, y.im, fma(x.re, y.re, product.re));
                    product.im = fma(-x.im, y.re, fma(x.re, y.im, product.im));
                });
            }
        }
        const double* const scales = tiles[turn].scales;
        forEachOwnPair<count, Diagonal>([&](int r, int c) {
            const double scale = scales[row + 8 * r] * scales[Tile::firstOutput + column + 8 * c];
            sums[r][c][0].add(scale * products[r][c].re);
            sums[r][c][1].add(scale * products[r][c].im);
        });
    }

    // All the loads go before the stores, so that they are waited for once.
    const auto forEachSum = [&](auto visit) {
        forEachOwnPair<count, Diagonal>([&](int r, int c) {
            const int64_t input = square.input * Tile::side + row + 8 * r;
            const int64_t output = square.output * Tile::side + column + 8 * c;
            const bool exists = input <= output && output < in.sourceCount && firstBin + lane < work.bins;
            const int64_t at =
                exists ? placeOfSum(work, output * (output + 1) / 2 + input, firstBin + lane) : 0;
            visit(sums[r][c][0], at, exists);
            visit(sums[r][c][1], at + work.bins, exists && input != output);
        });
    };
    forEachSum([&](SegmentSum<Real>& sum, int64_t at, bool /*exists*/) { sum.addEarlier(work, at); });
    forEachSum([&](const SegmentSum<Real>& sum, int64_t at, bool exists) {
        if (exists)
            sum.store(work, at);
    });
}

/// Blocks run over the squares of the upper triangle, and then over the bins (x).
template <class Real>
__device__ void multiplyMatrix(const ProductsWork& work) {
    __shared__ union {
        SquareTile<Real, true> onDiagonal[2];
        SquareTile<Real, false> above[2];
    } tiles;
    const Pair square = pairOfTriangle(blockIdx.x % squaresOf<Real>(work));
    if (square.input == square.output)
        multiplySquare(work, square, tiles.onDiagonal);
    else
        multiplySquare(work, square, tiles.above);
}

/// One warp for each pair.
__device__ inline void countPairFrames(const ProductsWork& work) {
    const int64_t place = threadInGrid() / 32;
    if (place >= work.pairs)
        return;
    const Pair pair = work.matrix != 0 ? pairOfTriangle(place) : Pair{0, int(place + 1)};
    int frames = 0;
    for (int segment = threadIdx.x % 32; segment < work.in.segments; segment += 32)
        frames += __popc(work.in.sources[pair.input].segments[segment].finiteMask &
                         work.in.sources[pair.output].segments[segment].finiteMask);
    for (int distance = 16; distance > 0; distance /= 2)
        frames += __shfl_xor_sync(wholeWarp, frames, distance);
    if (threadIdx.x % 32 == 0)
        work.sums[(place + 1) * work.pairSize() - 1] += frames;
}

/// One thread for each number of the result.
__device__ inline void finishProduct(const ProductsWork& work) {
    const int64_t index = threadInGrid();
    const int64_t size = work.pairs * work.pairSize();
    const int64_t inPair = index % work.pairSize();
    if (index >= size || inPair == work.pairSize() - 1)
        return;
    SegmentSum<double> sum;
    for (int share = 0; share < work.shares; ++share)
        sum.add(work.sums[share * size + index]);
    const double frames = work.sums[index - inPair + work.pairSize() - 1];
    work.sums[index] =
        finishCell(Pool::Mean, sum.total() * binFactor(inPair % work.bins, work.scale), frames, 1);
}

} // namespace sidelobe::gpu
