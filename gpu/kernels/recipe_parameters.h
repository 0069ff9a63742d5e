#pragma once

// The arguments of the kernels that evaluate recipes. The rules of parameters.h hold here too.

#include "core/compute/bytecode.h"
#include "core/compute/filtering.h"
#include "core/compute/processing.h"
#include "gpu/kernels/parameters.h"

namespace sidelobe::gpu {

/// Where a kernel puts the samples from `first` up to `end`.
struct Destination {
    double* data = nullptr;
    int64_t first = 0;
    int64_t end = 0;
    int32_t parts = 1;
};

/// Each thread takes this many samples through every instruction, to spread the cost of decoding it.
inline constexpr int mapSamplesPerThread = 4;

struct MapWork {
    Destination out;
    const Instruction* code = nullptr;
    int32_t length = 0;
    int32_t results[2] = {};
    Samples inputs[maxMapInputs];
};

/// Samples that are not finite are noted for each piece of this many.
inline constexpr int filterPieceSamples = 1024;

/// In single precision, blocks of this size need no cuFFT.
inline constexpr int fusedFilterSize = 4096;

struct BlockSurvey {
    double offsets[2];     ///< of I and Q; see blockOffset()
    int32_t peakUpperBits; ///< of the greatest finite magnitude that they leave, as a double
    int32_t hasGaps;
};

struct ConvolveWork {
    Destination out;
    Samples input;
    int64_t inputCount = 0; ///< of the whole channel
    FilterBlocks blocks;
    double tapSum[2] = {};
    int64_t firstBlock = 0;
    BlockSurvey* surveys = nullptr; ///< for each block
    uint8_t* pieceHasGaps = nullptr;
    void* batch = nullptr; ///< this and the response are complex, in the job's precision
    void* response = nullptr;
    const void* twiddles = nullptr; ///< for the fused kernel, which has no surveys, pieces or batch
};

struct ResampleWork {
    Destination out;
    Samples input;
    int64_t inputCount = 0;
    Polyphase polyphase;
    const double* taps = nullptr;
};

/// A block of threads takes one run of a processor through its tiles, each thread this many samples in a row.
inline constexpr int processThreads = 256;
inline constexpr int processSamplesPerThread = processTile / processThreads;
inline constexpr int mostProcessStates = 130;

/// What becomes of a section's states over the samples of some threads, if they drive nothing.
struct Stride {
    double same = 1;
    double fromSecond = 0;
    double fromFirst = 0;
};

/// A section has the strides over 0 to 32 threads.
inline constexpr int stridesPerSection = 33;

/// The part of each run that lies among the input's samples from `first` up to `end`.
struct ProcessWork {
    Destination out;
    Samples input;
    int64_t first = 0; ///< the start of a tile, as is the end unless it is the last
    int64_t end = 0;
    int64_t firstCell = 0;
    Cells cells;
    ProcessRule rule;
    int32_t surveys = 0;
    int32_t sectionCount = 0; ///< with that of the doubts
    const Section* sections = nullptr;
    const Stride* strides = nullptr;
    const double* checkpoints = nullptr;
    /// The states of the two runs that may be under way, as [cell % 2][state][part].
    const double* statesAtFirst = nullptr;
    double* statesAtEnd = nullptr;
};

/// Each block of threads adds its share of the samples to a summary of its own.
inline constexpr int summaryBlocks = 1024;

struct SummaryWork {
    Samples input;
    int64_t first = 0;
    int64_t end = 0;
    double* summaries = nullptr;
};

} // namespace sidelobe::gpu
