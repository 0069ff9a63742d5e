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

    /// Joins it to a plane of the block's share (z). The bin is in the FFT's order.
    __device__ void joinTo(const ProductsWork& work, int64_t pair, int plane, int64_t bin) const {
        const int64_t raised = bin + (work.scale.complex != 0 ? work.bins / 2 : 0);
        const int64_t at = (blockIdx.z * work.pairs + pair) * work.pairSize() + plane * work.bins +
                           (raised < work.bins ? raised : raised - work.bins);
        if constexpr (std::is_same_v<Real, double>)
            addWithCarry(work.sums[at], work.carries[at], total_);
        else
            work.sums[at] += total_;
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
    SegmentSum<Real> sums[4];
    for (int segment = startOfShare(work, blockIdx.z); segment < startOfShare(work, blockIdx.z + 1);
         ++segment) {
        const SegmentRecord& ofInput = input.segments[segment];
        const SegmentRecord& ofOutput = output.segments[segment];
        const uint32_t finite = ofInput.finiteMask & ofOutput.finiteMask;
        const int frames = ofInput.frames;
        const auto* at =
            static_cast<const Complex<Real>*>(in.spectra) + ofInput.firstSlot * in.framePitch + bin;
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
        sums[plane].joinTo(work, pair, plane, bin);
}

/// A few frames of a square's inputs and then of its outputs, with zeros for those that are left out.
template <class Real>
struct SquareTile {
    static constexpr int frames = 8;
    static constexpr int side = squareSide(sizeof(Real));
    Complex<Real> points[frames][2 * side][squareBins];
    double scales[2 * side];
};

/// Carries one bin of one channel into the tiles. It holds the next tile's frames while the last is in use.
template <class Real>
class TileLoader {
public:
    using Tile = SquareTile<Real>;

    __device__ TileLoader(const ProductsWork& work, Pair square) : slot_(threadIdx.x / squareBins) {
        const int source =
            (slot_ < Tile::side ? square.input : square.output) * Tile::side + slot_ % Tile::side;
        const int64_t bin = int64_t(blockIdx.x / squaresOf(work)) * squareBins + threadIdx.x % squareBins;
        if (slot_ >= 2 * Tile::side || source >= work.in.sourceCount || bin >= work.bins)
            return;
        records_ = work.in.sources[source].segments;
        gain_ = work.in.sources[source].samples.gain;
        spectra_ = static_cast<const Complex<Real>*>(work.in.spectra) + source * work.in.sourcePitch + bin;
    }

    __device__ static int squaresOf(const ProductsWork& work) {
        const int across = (work.in.sourceCount + Tile::side - 1) / Tile::side;
        return across * (across + 1) / 2;
    }

    __device__ __forceinline__ void load(const SpectraWork& in, int segment, int first) {
        if (records_ == nullptr)
            return;
        finite_ = records_[segment].finiteMask;
        sampleScale_ = records_[segment].sampleScale;
        const int slot = segment * in.segmentFrames + first;
#pragma unroll
        for (int frame = 0; frame < Tile::frames; ++frame)
            if (slot + frame < in.frames)
                next_[frame] = spectra_[(slot + frame) * in.framePitch];
    }

    __device__ __forceinline__ void store(int first, Tile& tile) const {
        if (slot_ >= 2 * Tile::side)
            return;
        const uint32_t finite = finite_ >> first;
#pragma unroll
        for (int frame = 0; frame < Tile::frames; ++frame)
            tile.points[frame][slot_][threadIdx.x % squareBins] =
                (finite >> frame & 1) != 0 ? next_[frame] : Complex<Real>{0, 0};
        if (threadIdx.x % squareBins == 0)
            tile.scales[slot_] = rootScale(gain_, sampleScale_);
    }

private:
    const int slot_;
    const SegmentRecord* records_ = nullptr;
    const Complex<Real>* spectra_ = nullptr;
    double gain_ = 0;
    double sampleScale_ = 1;
    uint32_t finite_ = 0;
    Complex<Real> next_[Tile::frames] = {};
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
                                               SquareTile<Real>* tiles) {
    using Tile = SquareTile<Real>;
    constexpr int count = Tile::side / 8;
    // Neighbouring lanes share an input or an output, which halves the cost of reading the tile.
    const int row = threadIdx.x % 2 + threadIdx.x / 16 % 4 * 2;
    const int column = threadIdx.x / 2 % 2 + threadIdx.x / 64 * 2;
    const int lane = threadIdx.x / 4 % squareBins;
    const SpectraWork& in = work.in;

    TileLoader<Real> loader(work, square);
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
            __syncthreads();
            const bool isLast = first + Tile::frames >= in.segmentFrames;
            if (!isLast || segment + 1 < endSegment)
                loader.load(in, isLast ? segment + 1 : segment, isLast ? 0 : first + Tile::frames);
#pragma unroll
            for (int frame = 0; frame < Tile::frames; ++frame) {
                forEachOwnPair<count, Diagonal>([&](int r, int c) {
                    const Complex<Real> x = tile.points[frame][row + 8 * r][lane];
                    const Complex<Real> y = tile.points[frame][Tile::side + column + 8 * c][lane];
                    Complex<Real>& product = products[r][c];
                    product.re = fma(x.im, y.im, fma(x.re, y.re, product.re));
                    product.im = fma(-x.im, y.re, fma(x.re, y.im, product.im));
                });
            }
        }
        const double* const scales = tiles[turn].scales;
        forEachOwnPair<count, Diagonal>([&](int r, int c) {
            const double scale = scales[row + 8 * r] * scales[Tile::side + column + 8 * c];
            sums[r][c][0].add(scale * products[r][c].re);
            sums[r][c][1].add(scale * products[r][c].im);
        });
    }

    const int64_t bin = int64_t(blockIdx.x / loader.squaresOf(work)) * squareBins + lane;
    forEachOwnPair<count, Diagonal>([&](int r, int c) {
        const int64_t input = square.input * Tile::side + row + 8 * r;
        const int64_t output = square.output * Tile::side + column + 8 * c;
        if (input > output || output >= in.sourceCount || bin >= work.bins)
            return;
        const int64_t pair = output * (output + 1) / 2 + input;
        sums[r][c][0].joinTo(work, pair, 0, bin);
        if (input != output)
            sums[r][c][1].joinTo(work, pair, 1, bin);
    });
}

/// Blocks run over the squares of the upper triangle, and then over the bins (x).
template <class Real>
__device__ void multiplyMatrix(const ProductsWork& work) {
    __shared__ SquareTile<Real> tiles[2];
    const Pair square = pairOfTriangle(blockIdx.x % TileLoader<Real>::squaresOf(work));
    if (square.input == square.output)
        multiplySquare<Real, true>(work, square, tiles);
    else
        multiplySquare<Real, false>(work, square, tiles);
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
