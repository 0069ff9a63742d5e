#pragma once

// Conversion, window, FFT and the sums of a segment in one kernel, so that a sample is read from device
// memory once and no frame is ever written there. For a large frame, the same kernel takes one of the rows
// that columns.cuh has left.

#include "gpu/kernels/frame_loader.cuh"
#include "gpu/kernels/fused_fft.cuh"

namespace sidelobe::gpu {

/// The spectra of a segment's frames, or of one row of each. Blocks run over the segments (y), and FFTs that
/// share a warp take one each.
template <int Size, class Real>
class SegmentSpectra {
public:
    using Fft = FusedFft<Size, Real>;
    using Point = Complex<Real>;

    __device__ __forceinline__ SegmentSpectra(const SegmentWork& work, int row)
        : work_(work), row_(row), fft_(work.twiddles, tile()),
          loader_(work, segment(), Fft::thread(), Fft::threads), frames_(isSpare() ? 0 : record().frames) {}

    __device__ __forceinline__ SegmentRecord& record() const { return work_.segments[segment()]; }
    __device__ __forceinline__ int segment() const { return min(ownSegment(), work_.segmentCount - 1); }
    __device__ __forceinline__ int frames() const { return frames_; }
    /// Whether this thread speaks for the segment.
    __device__ __forceinline__ bool leads() const { return Fft::thread() == 0 && row_ == 0 && !isSpare(); }

    /// FFTs that share a warp keep in step, so each makes this many spectra, and repeats its last.
    __device__ __forceinline__ int rounds() const {
        int most = frames_;
        for (int distance = Fft::threads; distance < 32; distance *= 2)
            most = max(most, __shfl_xor_sync(wholeWarp, most, distance));
        return most;
    }

    /// Returns the bin that FusedFft::untangle() keeps apart.
    __device__ __forceinline__ Point make(int round, Point* bins) {
        const int frame = groups > 1 ? max(min(round, frames_ - 1), 0) : round;
        if (isRow())
            loadRow(frame, bins);
        else
            loadFrame(frame, bins);
        fft_.transform(bins);
        return isPaired() ? fft_.untangle(bins) : Point{0, 0};
    }

    /// Writes a value for each bin that make() gave to its place among the frame's bins.
    template <class Value>
    __device__ __forceinline__ void store(const Value* values, Value middle, bool wanted, Value* out) const {
        const auto size = int(work_.size);
        const auto bins = int(work_.bins);
        const int rows = isRow() ? work_.columnSize : 1;
        fft_.storeInOrder(values, isPaired(), middle, [&](int place, Value value) {
            const int bin = row_ + rows * place;
            if (!wanted || isSpare())
                return;
            if (bin < bins)
                out[bin] = value;
            // The upper half of a row of a real frame mirrors a row that was left out.
            else if (row_ > 0 && 2 * row_ < rows)
                out[size - bin] = mirrored(value);
        });
    }

private:
    static constexpr int points = Fft::points;
    static constexpr int groups = FusedShape{Size}.groups();

    __device__ __forceinline__ static Real mirrored(Real power) { return power; }
    __device__ __forceinline__ static Point mirrored(Point bin) { return {bin.re, -bin.im}; }

    __device__ __forceinline__ static Point* tile() {
        extern __shared__ double2 tiles[];
        return reinterpret_cast<Point*>(tiles) +
               (groups > 1 ? threadIdx.x / Fft::threads * FusedShape{Size}.tilePoints() : 0);
    }
    __device__ __forceinline__ static int ownSegment() {
        return int(blockIdx.y * groups + (groups > 1 ? threadIdx.x / Fft::threads : 0));
    }
    __device__ __forceinline__ bool isSpare() const {
        return groups > 1 && ownSegment() >= work_.segmentCount;
    }
    __device__ __forceinline__ bool isRow() const {
        return std::is_same_v<Real, float> && groups == 1 && Size <= largestNarrowSize &&
               work_.columnSize > 1;
    }
    __device__ __forceinline__ bool isPaired() const { return work_.pointNumbers > work_.samples.parts; }

    /// Asks for bytes that the next frame needs, so that they arrive during this frame's arithmetic.
    __device__ __forceinline__ static void prefetchBytes(const void* first, int count) {
        constexpr int lineBytes = 128;
        if (const int at = Fft::thread() * lineBytes; at < count)
            prefetch(static_cast<const uint8_t*>(first) + at);
        if (const int at = (Fft::thread() + Fft::threads) * lineBytes; points > 16 && at < count)
            prefetch(static_cast<const uint8_t*>(first) + at);
    }

    __device__ __forceinline__ void loadRow(int frame, Point* values) const {
        const auto* const row = static_cast<const float2*>(work_.batch) +
                                ((record().firstSlot + frame) * work_.rowCount + row_) * Size;
#pragma unroll
        for (int r = 0; r < points; ++r) {
            const float2 point = __ldcs(row + Fft::thread() + r * Fft::threads);
            values[r] = {point.x, point.y};
        }
        if (frame + 1 < frames_)
            prefetchBytes(row + work_.rowCount * Size, Size * sizeof(Point));
    }

    __device__ __forceinline__ void loadFrame(int frame, Point* values) {
        loader_.load(
            frame, tile() + Fft::thread(), Fft::threads, [] { Fft::join(); }, values);

        if (frame + 1 < frames_)
            prefetchBytes(loader_.addressOf(frame) + (Size - Fft::thread()) * loader_.pointBytes(),
                          int(work_.hopBytes));
        const auto* const window = static_cast<const Real*>(work_.window);
        Point weights[points];
        if (isPaired()) {
            loadTable<points>(window, Fft::threads, Fft::thread(), weights);
#pragma unroll
            for (int r = 0; r < points; ++r)
                values[r] = {values[r].re * weights[r].re, values[r].im * weights[r].im};
        } else {
            loadTable<points / 2>(window, Fft::threads, Fft::thread(), weights);
#pragma unroll
            for (int r = 0; r < points; ++r)
                values[r] = values[r] * (r % 2 == 0 ? weights[r / 2].re : weights[r / 2].im);
        }
    }

    const SegmentWork& work_;
    const int row_;
    Fft fft_;
    FrameLoader<points, Real> loader_;
    const int frames_;
};

/// The sum, the greatest or the least of the powers of each of a thread's bins.
template <int Points, class Real>
struct PooledPowers {
    using Point = Complex<Real>;
    Real values[Points];
    Real middle;

    __device__ __forceinline__ explicit PooledPowers(Pool pool) : middle(Real(emptyCell(pool))) {
#pragma unroll
        for (Real& value : values)
            value = middle;
    }

    template <Pool Kind>
    __device__ __forceinline__ void add(const Point* bins, Point middleBin) {
        const auto joined = [](Real value, Point bin) {
            if constexpr (Kind == Pool::Mean)
                return fma(bin.re, bin.re, fma(bin.im, bin.im, value));
            else
                return Kind == Pool::Max ? fmax(value, bin.power()) : fmin(value, bin.power());
        };
#pragma unroll
        for (int index = 0; index < Points; ++index)
            values[index] = joined(values[index], bins[index]);
        middle = joined(middle, middleBin);
    }
};

/// Blocks run over the rows (x). One kind of pool takes fewer registers than three.
template <int Size, class Real, bool OnePool>
__device__ __forceinline__ void fusedPowers(const SegmentWork& work) {
    constexpr int points = FusedShape{Size}.points();
    SegmentSpectra<Size, Real> spectra(work, blockIdx.x);
    const Pool first = !OnePool || work.sum != nullptr ? Pool::Mean
                       : work.max != nullptr           ? Pool::Max
                                                       : Pool::Min;
    PooledPowers<points, Real> powers(first);
    [[maybe_unused]] PooledPowers<points, Real> greatest(Pool::Max);
    [[maybe_unused]] PooledPowers<points, Real> least(Pool::Min);

    int finite = 0;
    const int rounds = spectra.rounds();
    for (int frame = 0; frame < rounds; ++frame) {
        Complex<Real> bins[points];
        const Complex<Real> middle = spectra.make(frame, bins);
        // A NaN or an infinity among the samples reaches every bin, and nothing else can overflow.
        if (frame >= spectra.frames() || !isfinite(bins[0].power()))
            continue;
        ++finite;
        if (first == Pool::Mean)
            powers.add<Pool::Mean>(bins, middle);
        else if (first == Pool::Max)
            powers.add<Pool::Max>(bins, middle);
        else
            powers.add<Pool::Min>(bins, middle);
        if constexpr (!OnePool) {
            greatest.add<Pool::Max>(bins, middle);
            least.add<Pool::Min>(bins, middle);
        }
    }
    const auto store = [&](const PooledPowers<points, Real>& pooled, void* out) {
        if (out != nullptr)
            spectra.store(pooled.values, pooled.middle, true,
                          static_cast<Real*>(out) + spectra.segment() * work.bins);
    };
    store(powers, first == Pool::Mean ? work.sum : first == Pool::Max ? work.max : work.min);
    if constexpr (!OnePool) {
        store(greatest, work.max);
        store(least, work.min);
    }
    if (spectra.leads())
        spectra.record().finiteFrames = finite;
}

} // namespace sidelobe::gpu
