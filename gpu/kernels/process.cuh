#pragma once

// Processors. Within a tile, each thread first finds what its own samples leave of a section's states from
// rest. Those are carried across the threads, and each then takes its samples again from its true states.

#include "gpu/kernels/map.cuh"

namespace sidelobe::gpu {

struct SectionStates {
    double first;
    double second;
};

/// `earlier` after the stride, joined with `added`.
template <Process Kind>
__device__ inline SectionStates carried(const Stride& stride, SectionStates earlier, SectionStates added) {
    if (!isLinear(Kind))
        return {joinedStates(Kind, stride.same * earlier.first, added.first), 0};
    return {stride.same * earlier.first + (stride.fromSecond * earlier.second + added.first),
            stride.same * earlier.second + (stride.fromFirst * earlier.first + added.second)};
}

__device__ inline SectionStates fromLaneBefore(SectionStates states, int distance) {
    const SectionStates theirs{__shfl_up_sync(wholeWarp, states.first, distance),
                               __shfl_up_sync(wholeWarp, states.second, distance)};
    return int(threadIdx.x) % 32 >= distance ? theirs : SectionStates{0, 0};
}

using ThreadSamples = double[processSamplesPerThread];

/// Replaces the values with a section's outputs. `states` move on, and only the last thread touches them.
/// Calls take turns with two `posts`, so one barrier is enough.
template <Process Kind>
__device__ inline void scanSection(const Section section, const Stride* strides, ThreadSamples& values,
                                   const ThreadSamples& changes, SectionStates& states,
                                   SectionStates* posts) {
    const int lane = int(threadIdx.x) % 32;
    const int warp = int(threadIdx.x) / 32;
    const bool isLast = threadIdx.x == processThreads - 1;
    SectionStates own{0, 0};
#pragma unroll
    for (int at = 0; at < processSamplesPerThread; ++at)
        section.advance(own.first, own.second, values[at], changes[at], Kind);
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2)
        own = carried<Kind>(strides[distance], fromLaneBefore(own, distance), own);
    if (isLast)
        posts[0] = states;
    else if (lane == 31)
        posts[warp + 1] = own;
    __syncthreads();

    SectionStates beforeWarp = posts[0];
    for (int earlier = 1; earlier <= warp; ++earlier)
        beforeWarp = carried<Kind>(strides[32], beforeWarp, posts[earlier]);
    own = carried<Kind>(strides[lane], beforeWarp, fromLaneBefore(own, 1));
#pragma unroll
    for (int at = 0; at < processSamplesPerThread; ++at)
        values[at] = section.advance(own.first, own.second, values[at], changes[at], Kind);
    if (isLast)
        states = own;
}

/// Loads one thread's samples, and returns what was held before them.
__device__ inline Hold loadSamples(const ProcessWork& work, int64_t first, int part, ThreadSamples& samples) {
    Hold hold;
    withStoredType(work.input.type, [&]<class Stored>(Stored) {
        const auto sampleAt = [&](int64_t at) {
            return valueAt<Stored>(work.input, min(at, work.end - 1), part);
        };
        bool anyIsFinite = false;
#pragma unroll
        for (int at = 0; at < processSamplesPerThread; ++at) {
            samples[at] = sampleAt(first + at);
            anyIsFinite |= fabs(samples[at]) < HUGE_VAL;
        }
        if (anyIsFinite)
            hold = holdBefore(first, sampleAt);
    });
    return hold;
}

/// A block of threads for each run and part.
__device__ inline void processRun(const ProcessWork& work) {
    __shared__ SectionStates states[mostProcessStates / 2];
    __shared__ SectionStates posts[2][processThreads / 32];
    const int64_t cell = work.firstCell + blockIdx.x;
    const int part = int(blockIdx.y);
    const int parts = work.out.parts;
    const int size = 2 * work.sectionCount;
    const int64_t runStart = work.cells.runStart(cell);
    const int64_t end = min(work.end, work.cells.end(cell));
    const auto own = int(threadIdx.x);
    double& ownState =
        own % 2 == 0 ? states[min(own, size - 1) / 2].first : states[min(own, size - 1) / 2].second;
    const int64_t ownSlot = (cell % 2 * size + own) * parts + part;
    if (own < size)
        ownState = runStart < work.first         ? work.statesAtFirst[ownSlot]
                   : work.checkpoints != nullptr ? work.checkpoints[(cell * size + own) * parts + part]
                                                 : 0;
    __syncthreads();

    int turn = 0;
    const auto scan = [&](Process kind, int index, ThreadSamples& values, const ThreadSamples& changes) {
        const Section& section = work.sections[index];
        const Stride* const strides = work.strides + index * stridesPerSection;
        turn ^= 1;
        if (isLinear(kind))
            scanSection<Process::Filter>(section, strides, values, changes, states[index], posts[turn]);
        else if (kind == Process::Peak)
            scanSection<Process::Peak>(section, strides, values, changes, states[index], posts[turn]);
        else
            scanSection<Process::Latch>(section, strides, values, changes, states[index], posts[turn]);
    };
    const int last = work.sectionCount - 1;
    for (int64_t tile = max(work.first, runStart); tile < end; tile += processTile) {
        const int64_t first = tile + own * processSamplesPerThread;
        ThreadSamples samples;
        ThreadSamples values;
        ThreadSamples changes;
        ThreadSamples doubts;
        Hold hold = loadSamples(work, first, part, samples);
        bool doubted = own == processThreads - 1 && states[last].first != 0 && work.sections[last].pole < 1;
#pragma unroll
        for (int at = 0; at < processSamplesPerThread; ++at) {
            const Drive drive = hold.take(work.rule, samples[at]);
            values[at] = drive.input;
            changes[at] = drive.change;
            doubts[at] = drive.doubt;
            doubted |= drive.doubt != 0;
        }
        for (int index = 0; index < last; ++index)
            scan(work.rule.kind, index, values, changes);
        if (__syncthreads_or(doubted) != 0)
            scan(Process::Sum, last, doubts, changes);
        if (work.surveys != 0 || tile < cell * work.cells.samples)
            continue;
#pragma unroll
        for (int at = 0; at < processSamplesPerThread; ++at)
            if (first + at >= work.out.first && first + at < work.out.end)
                work.out.data[(first + at - work.out.first) * parts + part] =
                    resultOf(work.rule, samples[at], changes[at], values[at], doubts[at]);
    }
    __syncthreads();

    const int64_t surveyed = cell * size + own;
    if (own < size && end < work.cells.end(cell))
        work.statesAtEnd[ownSlot] = ownState;
    else if (own < size && work.surveys != 0 && surveyed >= work.out.first && surveyed < work.out.end)
        work.out.data[(surveyed - work.out.first) * parts + part] = ownState;
}

} // namespace sidelobe::gpu
