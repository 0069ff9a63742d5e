#pragma once

// From stored samples of any type to the points of a fused kernel.

#include "gpu/kernels/small_dft.cuh"

namespace sidelobe::gpu {

__device__ __forceinline__ void prefetch(const void* address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// Gives a thread Points points of each frame of a segment, `stride` apart from number `first` on.
template <int Points, class Real>
class FrameLoader {
public:
    using Point = Complex<Real>;

    __device__ __forceinline__ FrameLoader(const SegmentWork& work, int segment, int first, int stride)
        : work_(work), segment_(segment), stride_(stride),
          first_(work.samples.data +
                 (work.segments[segment].firstSample - work.samples.first) * work.samples.parts *
                     work.numberBytes +
                 first * pointBytes()),
          decoder_(work, segment, 0) {}

    __device__ __forceinline__ int pointBytes() const { return work_.pointNumbers * work_.numberBytes; }

    /// Of the thread's first point.
    __device__ __forceinline__ const uint8_t* addressOf(int frame) const {
        return first_ + uint32_t(frame) * work_.hopBytes;
    }

    /// `spare` is shared memory with room for the thread's points, `spareStride` apart. It may be used after
    /// a call of `free`, which all threads then make.
    template <class Free>
    __device__ __forceinline__ void load(int frame, Point* spare, int spareStride, const Free& free,
                                         Point* points) {
        const uint8_t* const at = addressOf(frame);
        if (work_.plain != 0 && reinterpret_cast<uintptr_t>(at) % sizeof(short2) == 0) {
#pragma unroll
            for (int r = 0; r < Points; ++r) {
                const int pair = __ldg(reinterpret_cast<const int*>(at) + r * stride_);
                points[r] = {Real(int(short(pair))), Real(pair >> 16)};
            }
            return;
        }
        Complex<float> stored[Points];
        switch (work_.samples.type) {
        case NumberType::U8: loadNarrow<uint8_t>(at, stored); break;
        case NumberType::I8: loadNarrow<int8_t>(at, stored); break;
        case NumberType::U16: loadNarrow<uint16_t>(at, stored); break;
        case NumberType::I16: loadNarrow<int16_t>(at, stored); break;
        case NumberType::I24: loadNarrow<Int24>(at, stored); break;
        case NumberType::F32: loadNarrow<float>(at, stored); break;
        default:
            free();
            loadWide(at, frame, spare, spareStride, points);
            return;
        }
        if (work_.means != nullptr)
            decoder_ = {work_, segment_, frame};
#pragma unroll
        for (int r = 0; r < Points; ++r)
            points[r] = decoder_(stored[r].re, stored[r].im);
    }

private:
    /// The stored numbers, which a float holds exactly.
    template <class Stored>
    __device__ __forceinline__ void loadNarrow(const uint8_t* at, Complex<float>* points) const {
        const auto* numbers = reinterpret_cast<const Stored*>(at);
        const Stored* seconds = numbers + work_.pointNumbers - 1;
        const int step = stride_ * work_.pointNumbers;
#pragma unroll
        for (int r = 0; r < Points; ++r)
            points[r] = {float(valueOf(numbers[r * step])), float(valueOf(seconds[r * step]))};
    }

    /// These are decoded in double. They pass through shared memory, so that their loops stay short.
    __device__ __forceinline__ void loadWide(const uint8_t* at, int frame, Point* spare, int spareStride,
                                             Point* points) const {
        withStoredType(work_.samples.type, [&]<class Stored>(Stored) {
            if constexpr (sizeof(Stored) >= 4 && !std::is_same_v<Stored, float>) {
                const PointDecoder<Stored, Real> decoder(work_, segment_, frame);
#pragma unroll 4
                for (int r = 0; r < Points; ++r) {
                    const Stored* numbers =
                        reinterpret_cast<const Stored*>(at) + r * stride_ * work_.pointNumbers;
                    spare[r * spareStride] = decoder(numbers[0], numbers[work_.pointNumbers - 1]);
                }
            }
        });
#pragma unroll
        for (int r = 0; r < Points; ++r)
            points[r] = spare[r * spareStride];
    }

    const SegmentWork& work_;
    int segment_;
    int stride_;
    const uint8_t* first_;
    PointDecoder<float, Real> decoder_;
};

} // namespace sidelobe::gpu
