#pragma once

// From the powers of segments to the cells of an output. Each cell has one owner, and is summed in double in
// a fixed order.

#include "gpu/kernels/common.cuh"

namespace sidelobe::gpu {

__device__ inline void fillArray(const ArrayWork& work) {
    if (threadInGrid() < work.count)
        static_cast<double*>(work.data)[threadInGrid()] = work.value;
}

/// One block for each column of the group: finds its segments, and counts its frames.
__device__ inline void locateColumn(const PoolWork& work) {
    const int64_t column = work.firstColumn + blockIdx.x;
    const int64_t edge = work.columnEdges[column + threadIdx.x % 2];
    const int found = int(
        partitionPoint(work.segmentCount, [&](int64_t at) { return work.segments[at].firstFrame < edge; }));
    if (threadIdx.x < 2)
        work.columnSegments[2 * blockIdx.x + threadIdx.x] = found;

    const int first = __shfl_sync(wholeWarp, found, 0);
    const int end = __shfl_sync(wholeWarp, found, 1);
    int frames = 0;
    for (int segment = first + threadIdx.x; segment < end; segment += blockDim.x)
        frames += work.segments[segment].finiteFrames;
    for (int distance = 16; distance > 0; distance /= 2)
        frames += __shfl_xor_sync(wholeWarp, frames, distance);
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        atomicAdd(&total, frames);
    __syncthreads();
    if (threadIdx.x == 0)
        work.frameCounts[column] += total;
}

/// This thread's share of a cell. A segment with no finite frame holds powers that change nothing.
template <Pool Kind, class Real>
__device__ double poolShare(const PoolWork& work, int64_t row) {
    const int binLane = threadIdx.y % work.binLanes;
    const int segmentLanes = blockDim.y / work.binLanes;
    const int64_t firstBin = work.rowEdges[row] + binLane;
    const int64_t endBin = work.rowEdges[row + 1];
    const int firstSegment = work.columnSegments[2 * blockIdx.y] + threadIdx.y / work.binLanes;
    const int endSegment = work.columnSegments[2 * blockIdx.y + 1];
    double cell = emptyCell(Kind);
    [[maybe_unused]] double carry = 0;
#pragma unroll 1
    for (int64_t bin = firstBin; bin < endBin; bin += work.binLanes) {
#pragma unroll 8
        for (int segment = firstSegment; segment < endSegment; segment += segmentLanes) {
            const Real* powers = static_cast<const Real*>(work.powers) + segment * work.bins;
            const double power = work.segments[segment].powerScale * binPower(powers, bin, work.scale);
            if constexpr (Kind == Pool::Mean && std::is_same_v<Real, double>)
                addWithCarry(cell, carry, power);
            else
                cell = join(Kind, cell, power);
        }
    }
    return cell;
}

/// Threads run over rows (x) and lanes (y), and blocks over rows (x) and the group's columns (y).
template <class Real>
__device__ void poolCells(const PoolWork& work) {
    __shared__ double shares[poolThreads];
    const int64_t row = threadInGrid();
    double cell = 0;
    if (row < work.rows)
        cell = work.pool == Pool::Mean  ? poolShare<Pool::Mean, Real>(work, row)
               : work.pool == Pool::Max ? poolShare<Pool::Max, Real>(work, row)
                                        : poolShare<Pool::Min, Real>(work, row);
    const int own = threadIdx.y * blockDim.x + threadIdx.x;
    shares[own] = cell;
    for (unsigned half = blockDim.y / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.y < half)
            shares[own] = cell = join(work.pool, cell, shares[own + half * blockDim.x]);
    }
    if (row >= work.rows || threadIdx.y != 0)
        return;
    double& total = work.cells[(work.firstColumn + blockIdx.y) * work.rows + row];
    if (work.pool != Pool::Mean) {
        total = join(work.pool, total, cell);
        return;
    }
    double carry = total == 0 ? 0 : work.lastCarries[row];
    addWithCarry(total, carry, cell);
    if (blockIdx.y == gridDim.y - 1)
        work.nextCarries[row] = carry;
}

/// Threads run over the bins under the rows (x), and blocks share the segments (y), which are single frames.
template <class Real>
__device__ void countLevels(const PoolWork& work) {
    const int64_t bin = work.rowEdges[0] + threadInGrid();
    if (bin >= work.rowEdges[work.rows])
        return;
    const int64_t row = partitionPoint(work.rows, [&](int64_t at) { return work.rowEdges[at + 1] <= bin; });
    auto* const counts = reinterpret_cast<unsigned long long*>(work.cells);
    for (int index = work.columnSegments[0] + blockIdx.y; index < work.columnSegments[1];
         index += gridDim.y) {
        const SegmentRecord& segment = work.segments[index];
        const Real* powers = static_cast<const Real*>(work.powers) + index * work.bins;
        if (segment.finiteFrames > 0)
            atomicAdd(counts +
                          work.levelOf(segment.powerScale * binPower(powers, bin, work.scale)) * work.rows +
                          row,
                      1ULL);
    }
}

__device__ inline void finishOneCell(const PoolWork& work) {
    const int64_t index = threadInGrid();
    if (index >= work.cellCount)
        return;
    double& cell = work.cells[index];
    const int64_t row = index % work.rows;
    if (work.pool == Pool::Histogram)
        cell = double(__double_as_longlong(cell));
    else
        cell = finishCell(work.pool, cell, work.frameCounts[index / work.rows],
                          work.rowEdges[row + 1] - work.rowEdges[row]);
}

} // namespace sidelobe::gpu
