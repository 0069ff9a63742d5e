#pragma once

// The interpreter of `map`, and the summary of a range of samples.

#include "core/compute/summary.h"
#include "gpu/kernels/common.cuh"
#include "gpu/kernels/recipe_parameters.h"

namespace sidelobe::gpu {

template <class Stored>
__device__ double valueAt(const Samples& samples, int64_t sample, int part) {
    return (double(valueOf(numbersAt<Stored>(samples, sample)[part])) - samples.zero) * samples.gain;
}

/// One thread's samples of every register. They lie in shared memory, since an instruction picks them by
/// number.
class Registers {
public:
    __device__ explicit Registers(double* memory) : own_(memory + threadIdx.x) {}
    __device__ double& at(int index, int slot) const {
        return own_[(index * mapSamplesPerThread + slot) * blockDim.x];
    }

private:
    double* own_;
};

template <Op Kind>
__device__ void applyUnrolled(const Registers& registers, const Instruction& instruction) {
    double results[mapSamplesPerThread];
#pragma unroll
    for (int slot = 0; slot < mapSamplesPerThread; ++slot)
        results[slot] = apply(Kind, registers.at(instruction.a, slot), registers.at(instruction.b, slot), 0);
#pragma unroll
    for (int slot = 0; slot < mapSamplesPerThread; ++slot)
        registers.at(instruction.target, slot) = results[slot];
}

__device__ inline double resultOf(const Registers& registers, const Instruction& instruction, int slot,
                                  int64_t sample) {
    switch (instruction.op) {
    case Op::Constant: return instruction.value;
    case Op::Index: return double(sample);
    case Op::Turns: return turnsAt(sample, instruction);
    default: {
        const int operands = operandCount(instruction.op);
        return apply(instruction.op, registers.at(instruction.a, slot),
                     operands > 1 ? registers.at(instruction.b, slot) : 0,
                     operands > 2 ? registers.at(instruction.c, slot) : 0);
    }
    }
}

__device__ inline void interpretMap(const MapWork& work) {
    extern __shared__ double registerMemory[];
    const Registers registers(registerMemory);
    const int64_t first =
        work.out.first + int64_t(blockIdx.x) * blockDim.x * mapSamplesPerThread + threadIdx.x;
    const auto sampleOf = [&](int slot) { return first + slot * int(blockDim.x); };

    for (int at = 0; at < work.length; ++at) {
        const Instruction instruction = work.code[at];
        switch (instruction.op) {
        case Op::Load: {
            const Samples& input = work.inputs[instruction.a];
            withStoredType(input.type, [&]<class Stored>(Stored) {
                double values[mapSamplesPerThread];
#pragma unroll
                for (int slot = 0; slot < mapSamplesPerThread; ++slot)
                    values[slot] = valueAt<Stored>(
                        input, min(sampleOf(slot), work.out.end - 1) + instruction.c, instruction.b);
#pragma unroll
                for (int slot = 0; slot < mapSamplesPerThread; ++slot)
                    registers.at(instruction.target, slot) = values[slot];
            });
            break;
        }
        case Op::Add: applyUnrolled<Op::Add>(registers, instruction); break;
        case Op::Subtract: applyUnrolled<Op::Subtract>(registers, instruction); break;
        case Op::Multiply: applyUnrolled<Op::Multiply>(registers, instruction); break;
        default:
#pragma unroll 1
            for (int slot = 0; slot < mapSamplesPerThread; ++slot)
                registers.at(instruction.target, slot) =
                    resultOf(registers, instruction, slot, sampleOf(slot));
        }
    }
    for (int slot = 0; slot < mapSamplesPerThread && sampleOf(slot) < work.out.end; ++slot) {
        double* const out = work.out.data + (sampleOf(slot) - work.out.first) * work.out.parts;
        out[0] = registers.at(work.results[0], slot);
        if (work.out.parts == 2)
            out[1] = registers.at(work.results[1], slot);
    }
}

/// For blocks of 256 threads. The order of the sums is fixed, so a run repeats bit for bit.
__device__ inline void summariseSamples(const SummaryWork& work) {
    constexpr int warps = 8;
    double fields[summary::Fields];
    summary::clear(fields);
    withStoredType(work.input.type, [&]<class Stored>(Stored) {
#pragma unroll 4
        for (int64_t at = work.first + threadInGrid(); at < work.end; at += gridDim.x * blockDim.x)
            summary::add(fields, valueAt<Stored>(work.input, at, 0),
                         work.input.parts == 2 ? valueAt<Stored>(work.input, at, 1) : 0);
    });
    for (int distance = 16; distance > 0; distance /= 2) {
        double other[summary::Fields];
        for (int field = 0; field < summary::Fields; ++field)
            other[field] = __shfl_down_sync(wholeWarp, fields[field], distance);
        summary::join(fields, other);
    }
    __shared__ double ofWarps[warps][summary::Fields];
    for (int field = 0; field < summary::Fields && threadIdx.x % 32 == 0; ++field)
        ofWarps[threadIdx.x / 32][field] = fields[field];
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (int warp = 1; warp < warps; ++warp)
        summary::join(fields, ofWarps[warp]);
    summary::join(work.summaries + blockIdx.x * summary::Fields, fields);
}

} // namespace sidelobe::gpu
