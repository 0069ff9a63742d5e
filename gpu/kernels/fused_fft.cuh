#pragma once

// An FFT in the registers and the shared memory of one block. With the sizes of FusedShape, and the points
// numbered u + R s + K R r:
//   1. thread u + R s takes the DFT over r, giving k1;
//   2. thread R k1 + u takes the DFT over s, shifted by k1 / P, giving k2;
//   3. the same R threads share the P DFTs over u, each shifted by (k1 + K k2) / (K P), giving k3.
// The bin is k1 + K k2 + K P k3. Steps 2 and 3 stay in row k1 of the tile, and so within one warp. With one
// row, step 1 gives k2, and there is no step 2.

#include "gpu/kernels/fused_shape.h"
#include "gpu/kernels/small_dft.cuh"

namespace sidelobe::gpu {

/// This thread's entries of a table that lies as [row][thread], with 16 bytes for each so that loads are few.
template <int Count, class Real>
__device__ __forceinline__ void loadTable(const Real* table, int threads, int thread,
                                          Complex<Real>* entries) {
    if constexpr (std::is_same_v<Real, float>) {
#pragma unroll
        for (int row = 0; row < Count / 2; ++row) {
            const float4 four = __ldg(reinterpret_cast<const float4*>(table) + row * threads + thread);
            entries[2 * row] = {four.x, four.y};
            entries[2 * row + 1] = {four.z, four.w};
        }
    } else {
#pragma unroll
        for (int row = 0; row < Count; ++row) {
            const double2 two = __ldg(reinterpret_cast<const double2*>(table) + row * threads + thread);
            entries[row] = {two.x, two.y};
        }
    }
}

template <int Size, class Real>
class FusedFft {
public:
    using Point = Complex<Real>;
    static constexpr int points = FusedShape{Size}.points();
    static constexpr int threads = FusedShape{Size}.threads();

    /// The tile has FusedShape::tilePoints().
    __device__ __forceinline__ FusedFft(const void* twiddles, Point* tile)
        : twiddles_(static_cast<const Real*>(twiddles)), tile_(tile) {}

    __device__ __forceinline__ static int thread() { return int(threadIdx.x % threads); }
    __device__ __forceinline__ static int binOf(int index) { return FusedShape{Size}.binOf(thread(), index); }

    /// Waits for all threads of the FFT.
    __device__ __forceinline__ static void join() {
        if constexpr (threads > 32)
            __syncthreads();
        else
            __syncwarp();
    }

    /// Takes points thread() + r threads, and leaves the bins of binOf().
    __device__ __forceinline__ void transform(Point* values) const {
        Point made[points];
        Point shifts[points / 2];
        smallDft<points>(values, made);
        join();
        const int u = thread() % radix;
        Point* const row = tile_ + thread() / radix * pitch;
        if constexpr (rows > 1) {
#pragma unroll
            for (int k1 = 0; k1 < points; ++k1)
                tile_[k1 * pitch + thread()] = made[k1];
            loadTable<points / 2>(twiddles_ + FusedShape{Size}.middleTwiddles(), rows, thread() / radix,
                                  shifts);
            join();
#pragma unroll
            for (int s = 0; s < points; ++s)
                values[s] = row[u + radix * s];
            shiftedDft<points>(values, shifts, made);
            __syncwarp();
        }
#pragma unroll
        for (int k2 = 0; k2 < points; ++k2)
            row[k2 * (radix + 1) + u] = made[k2];
        loadTable<points / 2>(twiddles_, threads, thread(), shifts);
        __syncwarp();
#pragma unroll
        for (int index = 0; index < points; ++index)
            made[index] = row[(index / radix * radix + u) * (radix + 1) + index % radix];
#pragma unroll
        for (int first = 0; first < points; first += radix)
            shiftedDft<radix>(made + first, shifts + first / 2, values + first);
    }

    /// Follows transform() where the points were the even and odd samples of a real frame, halved. Leaves the
    /// bins of realBinOf(), and returns bin Size / 2 in thread 0.
    __device__ __forceinline__ Point untangle(Point* bins) const {
        constexpr FusedShape shape{Size};
        const int k1 = thread() / radix;
        Point* const row = tile_ + k1 * pitch;
        __syncwarp();
#pragma unroll
        for (int nth = 0; nth < points / 2; ++nth) {
            const int high = shape.lowIndex(nth) + radix / 2;
            row[shape.placeInRow(thread(), high)] = bins[high];
        }
        if (thread() == 0)
            row[points * radix] = bins[0];
        const Point middle{2 * bins[radix / 2].re, -2 * bins[radix / 2].im};
        Point turns[points / 2];
        loadTable<points / 2>(twiddles_ + shape.realTurns(), threads, thread(), turns);
        join();
        const Point* const mirror = tile_ + (rows - k1) % rows * pitch + points * radix - (k1 > 0 ? 1 : 0);
#pragma unroll
        for (int nth = 0; nth < points / 2; ++nth) {
            const int low = shape.lowIndex(nth);
            const Point own = bins[low];
            const Point other = *(mirror - shape.placeInRow(thread(), low));
            Point even{own.re + other.re, own.im - other.im};
            Point odd{own.im + other.im, other.re - own.re};
            butterfly(even, odd, turns[nth]);
            bins[low] = even;
            bins[low + radix / 2] = {odd.re, -odd.im};
        }
        return middle;
    }

    __device__ __forceinline__ static int realBinOf(int index) {
        return index % radix < radix / 2 ? binOf(index) : Size - binOf(index - radix / 2);
    }

    /// Puts a value for each of the threads' scattered bins in order in the tile, and calls store(bin, value)
    /// for each, so that the stores to device memory are in order too.
    template <class Value, class Store>
    __device__ __forceinline__ void storeInOrder(const Value* values, bool untangled, Value middle,
                                                 const Store& store) const {
        auto* const ordered = reinterpret_cast<Value*>(tile_);
        const auto padded = [](int bin) { return bin + int(unsigned(bin) / points); };
        join();
#pragma unroll
        for (int index = 0; index < points; ++index)
            ordered[padded(untangled ? realBinOf(index) : binOf(index))] = values[index];
        if (untangled && thread() == 0)
            ordered[padded(Size / 2)] = middle;
        join();
#pragma unroll 4
        for (int bin = thread(); bin < Size + (untangled ? 1 : 0); bin += threads)
            store(bin, ordered[padded(bin)]);
    }

private:
    static constexpr int rows = FusedShape{Size}.rows();
    static constexpr int radix = FusedShape{Size}.radix();
    static constexpr int pitch = FusedShape{Size}.rowPitch();

    const Real* twiddles_;
    Point* tile_;
};

} // namespace sidelobe::gpu
