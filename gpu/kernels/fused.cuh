#pragma once

// Conversion, window, FFT and the sums of a segment in one kernel, so that a sample is read from device
// memory once and no frame is ever written there.
//
// The size is 16 * 16 * R, and each of the 16 R threads holds 16 points. With n = u + R s + 16 R r:
//   1. thread t = u + R s takes the DFT over r, giving k1, and turns it by t k1 / size;
//   2. thread R k1 + u takes the DFT over s, giving k2, and turns it by u k2 / (16 R);
//   3. the same R threads share the 16 DFTs over u, giving k3. The bin is k1 + 16 k2 + 256 k3.
// Steps 2 and 3 stay in row k1 of the tile, and so within one warp.

#include "gpu/kernels/small_dft.cuh"

namespace sidelobe::gpu {

template <int Size>
struct FusedShape {
    static constexpr int threads = Size / fusedPoints;
    static constexpr int radix = Size / 256;
    /// Padded so that no access of the three steps meets a bank conflict.
    static constexpr int rowPitch = 16 * (radix + 1) + radix % 16;

    /// The bin that a thread's point `index` holds after step 3.
    __device__ static int binOf(int index) {
        const int k2 = index / radix * radix + threadIdx.x % radix;
        return threadIdx.x / radix + 16 * k2 + 256 * (index % radix);
    }
};

/// This thread's entries of a table whose rows of four floats lie as [row][thread], so that a load is 16
/// bytes.
template <int Count>
__device__ __forceinline__ void loadTable(const float* table, int threads, int thread, float* entries) {
#pragma unroll
    for (int row = 0; row < Count / 4; ++row) {
        const float4 four = __ldg(reinterpret_cast<const float4*>(table) + row * threads + thread);
        entries[4 * row] = four.x;
        entries[4 * row + 1] = four.y;
        entries[4 * row + 2] = four.z;
        entries[4 * row + 3] = four.w;
    }
}

/// Loads this thread's points of a frame, windowed.
template <int Size, bool Plain>
__device__ __forceinline__ void loadFrame(const SegmentWork& work, int64_t firstSample, int frame,
                                          Point* tile, Point* points) {
    using Shape = FusedShape<Size>;
    const Samples& samples = work.samples;
    if constexpr (Plain) {
        const auto* pairs =
            reinterpret_cast<const short2*>(numbersAt<int16_t>(samples, firstSample)) + threadIdx.x;
#pragma unroll
        for (int r = 0; r < 16; ++r) {
            const short2 pair = __ldg(pairs + r * Shape::threads);
            points[r] = {float(pair.x), float(pair.y)};
        }
    } else {
        // Samples pass through this thread's own places in the tile, so that their loops stay short.
        __syncthreads();
        withStoredType(samples.type, [&]<class Stored>(Stored) {
            const FrameReader<Stored, float> reader(work, blockIdx.x, frame);
#pragma unroll(sizeof(Stored) == 8 ? 2 : 4)
            for (int r = 0; r < 16; ++r)
                tile[r * Shape::rowPitch + threadIdx.x] = reader[threadIdx.x + r * Shape::threads];
        });
#pragma unroll
        for (int r = 0; r < 16; ++r)
            points[r] = tile[r * Shape::rowPitch + threadIdx.x];
    }
    float weights[16];
    loadTable<16>(static_cast<const float*>(work.window), Shape::threads, threadIdx.x, weights);
#pragma unroll
    for (int r = 0; r < 16; ++r)
        points[r] = points[r] * weights[r];
}

/// The DFT of a thread's points, with each bin turned by that thread's twiddle.
__device__ __forceinline__ void turnedDft(const Point* points, const float* table, int threads, int thread,
                                          Point* bins) {
    smallDft<16>(points, bins);
    float twiddles[32];
    loadTable<32>(table, threads, thread, twiddles);
#pragma unroll
    for (int bin = 1; bin < 16; ++bin)
        bins[bin] = bins[bin] * Point{twiddles[2 * bin], twiddles[2 * bin + 1]};
}

/// The twiddles are a table for the threads t of step 1, and then one for the threads u of step 2.
template <int Size>
__device__ __forceinline__ void transformFrame(const float* twiddles, Point* tile, Point* points,
                                               Point* bins) {
    using Shape = FusedShape<Size>;
    constexpr int radix = Shape::radix;
    const int u = threadIdx.x % radix;
    Point* const row = tile + threadIdx.x / radix * Shape::rowPitch;

    turnedDft(points, twiddles, Shape::threads, threadIdx.x, bins);
    __syncthreads();
#pragma unroll
    for (int k1 = 0; k1 < 16; ++k1)
        tile[k1 * Shape::rowPitch + threadIdx.x] = bins[k1];
    __syncthreads();

#pragma unroll
    for (int s = 0; s < 16; ++s)
        points[s] = row[u + radix * s];
    if constexpr (radix == 1) {
        smallDft<16>(points, bins);
    } else {
        turnedDft(points, twiddles + 2 * Size, radix, u, bins);
        __syncwarp();
#pragma unroll
        for (int k2 = 0; k2 < 16; ++k2)
            row[k2 * (radix + 1) + u] = bins[k2];
        __syncwarp();
#pragma unroll
        for (int index = 0; index < 16; ++index)
            points[index] = row[(index / radix * radix + u) * (radix + 1) + index % radix];
#pragma unroll
        for (int first = 0; first < 16; first += radix)
            smallDft<radix>(points + first, bins + first);
    }
}

/// Writes a thread's scattered bins through the tile, so that the stores to device memory are in order.
template <int Size>
__device__ __forceinline__ void storePowers(const SegmentWork& work, const float* powers, Point* tile,
                                            void* out) {
    if (out == nullptr)
        return;
    auto* const ordered = reinterpret_cast<float*>(tile);
    const auto padded = [](int bin) { return bin + bin / 16; };
    __syncthreads();
#pragma unroll
    for (int index = 0; index < 16; ++index)
        ordered[padded(FusedShape<Size>::binOf(index))] = powers[index];
    __syncthreads();
    for (int bin = threadIdx.x; bin < work.bins; bin += blockDim.x)
        static_cast<float*>(out)[blockIdx.x * work.bins + bin] = ordered[padded(bin)];
}

/// Asks for the samples that the next frame adds, so that they arrive during this frame's arithmetic.
__device__ __forceinline__ void prefetchNextFrame(const SegmentWork& work, int sampleBytes,
                                                  int64_t firstSample) {
    constexpr int lineBytes = 128;
    const uint8_t* const next =
        work.samples.data + (firstSample + work.size - work.samples.first) * sampleBytes;
    // The block has a thread for each line, unless samples are wide and hardly overlap.
    const int at = threadIdx.x * lineBytes;
    if (at < int(work.hop) * sampleBytes)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(next + at));
}

/// One block for each segment. Plain samples are those of isPlain().
template <int Size, bool Plain>
__device__ __forceinline__ void fusedSegment(const SegmentWork& work) {
    __shared__ Point tile[16 * FusedShape<Size>::rowPitch];
    SegmentRecord& segment = work.segments[blockIdx.x];
    const int frames = segment.frames;
    const int sampleBytes = Plain ? 4 : bytesOf(work.samples.type) * work.samples.parts;

    float sum[16] = {};
    float max[16] = {};
    float min[16];
#pragma unroll
    for (float& least : min)
        least = INFINITY;

    int finite = 0;
    int64_t firstSample = segment.firstSample;
    for (int frame = 0; frame < frames; ++frame, firstSample += work.hop) {
        Point points[16];
        Point bins[16];
        loadFrame<Size, Plain>(work, firstSample, frame, tile, points);
        if (frame + 1 < frames)
            prefetchNextFrame(work, sampleBytes, firstSample);
        transformFrame<Size>(work.twiddles, tile, points, bins);
        // A NaN or an infinity among the samples reaches every bin, and nothing else can overflow.
        if (!Plain && !isfinite(bins[0].power()))
            continue;
        ++finite;
#pragma unroll
        for (int index = 0; index < 16; ++index)
            sum[index] += bins[index].power();
        if (work.max != nullptr || work.min != nullptr) {
#pragma unroll
            for (int index = 0; index < 16; ++index) {
                max[index] = fmaxf(max[index], bins[index].power());
                min[index] = fminf(min[index], bins[index].power());
            }
        }
    }
    storePowers<Size>(work, sum, tile, work.sum);
    storePowers<Size>(work, max, tile, work.max);
    storePowers<Size>(work, min, tile, work.min);
    if (threadIdx.x == 0)
        segment.finiteFrames = finite;
}

} // namespace sidelobe::gpu
