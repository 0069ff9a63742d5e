#pragma once

#include "gpu/kernels/common.cuh"

#include <limits>

namespace sidelobe::gpu {

// Warps join their ranges by an integer maximum, whose result does not depend on their order. A key rises
// with its number and is never 0; a minimum is kept as the key of its negative.
using Key = unsigned long long;
inline constexpr Key signBit = Key(1) << 63;

__device__ inline void raiseKey(double* place, double value) {
    const auto bits = Key(__double_as_longlong(value));
    const Key key = (bits & signBit) != 0 ? ~bits : bits | signBit;
    auto* const stored = reinterpret_cast<Key*>(place);
    if (*static_cast<volatile Key*>(stored) < key)
        atomicMax(stored, key);
}

__device__ inline void rangesFromKeys(const ArrayWork& work) {
    const int64_t index = threadInGrid();
    if (index >= work.count)
        return;
    const Key key = static_cast<Key*>(work.data)[index];
    const double value =
        key == 0 ? -HUGE_VAL : __longlong_as_double((key & signBit) != 0 ? key ^ signBit : ~key);
    static_cast<double*>(work.data)[index] = index % 2 == 0 ? -value : value;
}

/// The least and greatest of this lane's numbers, which are all I or all Q. With none, min is above max.
template <class Stored>
__device__ double2 laneRange(const Stored* numbers, int count) {
    using Value = decltype(valueOf(Stored{}));
    Value low = std::numeric_limits<Value>::max();
    Value high = std::numeric_limits<Value>::lowest();
#pragma unroll 8
    for (int at = threadIdx.x % 32; at < count; at += 32) {
        Value value = valueOf(numbers[at]);
        if constexpr (std::is_floating_point_v<Value>)
            value += value * 0; // infinity becomes NaN, which loses every comparison
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    return {double(low), double(high)};
}

/// Each warp takes envelopeSamplesPerWarp samples, a column at a time.
__device__ inline void widenRanges(const EnvelopeWork& work) {
    const int parts = work.samples.parts;
    const int lane = threadIdx.x % 32;
    int64_t at = work.firstSample + threadInGrid() / 32 * envelopeSamplesPerWarp;
    const int64_t end = min(at + envelopeSamplesPerWarp, work.endSample);
    int64_t column = partitionPoint(work.columns, [&](int64_t index) { return work.edges[index + 1] <= at; });
    for (; at < end; at = work.edges[++column]) {
        const int count = int(min(end, work.edges[column + 1]) - at) * parts;
        double2 range = withStoredType(work.samples.type, [&]<class Stored>(Stored) {
            return laneRange(numbersAt<Stored>(work.samples, at), count);
        });
        for (int distance = 16; distance >= parts; distance /= 2) {
            range.x = fmin(range.x, __shfl_xor_sync(wholeWarp, range.x, distance));
            range.y = fmax(range.y, __shfl_xor_sync(wholeWarp, range.y, distance));
        }
        if (lane < parts && range.x <= range.y) {
            double* const pair = work.ranges + 2 * (column * parts + lane);
            raiseKey(pair, -range.x);
            raiseKey(pair + 1, range.y);
        }
    }
}

} // namespace sidelobe::gpu
