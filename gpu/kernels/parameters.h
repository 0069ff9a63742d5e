#pragma once

// The one argument of each kernel. The kernels are compiled on Linux and may be launched from Windows, so
// these hold only fixed-width types and pointers.

#include "core/compute/pooling.h"

namespace sidelobe::gpu {

/// Packed stored samples on the device.
struct Samples {
    const uint8_t* data = nullptr;
    int64_t first = 0; ///< the index, in its channel, of the sample at `data`
    NumberType type = NumberType::F32;
    int32_t parts = 1;
    double zero = 0;
    double gain = 1;
};

/// A Segment of the schedule, and what the kernels find out about it.
struct SegmentRecord {
    int64_t firstSample = 0;
    int64_t firstFrame = 0;
    double sampleScale = 1;
    double powerScale = 1;
    int32_t frames = 0;
    int32_t finiteFrames = 0;
    int32_t firstSlot = 0;   ///< of its frames in a cuFFT batch
    uint32_t finiteMask = 0; ///< a bit for each frame, in a products job
};

/// Turns some segments into their powers, as [segment][bin in the FFT's order].
struct SegmentWork {
    Samples samples;
    SegmentRecord* segments = nullptr;
    int32_t segmentCount = 0;
    int32_t maxFrames = 0; ///< of a segment
    int64_t size = 0;
    int64_t hop = 0;
    int64_t bins = 0;
    uint32_t hopBytes = 0; ///< a hop too long for this leaves one frame in a segment
    int32_t numberBytes = 0;
    /// How many stored numbers make a point of the FFT. Where that is two samples of a real frame, the FFT
    /// has half the size.
    int32_t pointNumbers = 1;
    int32_t plain = 0;            ///< whether a point is two 16-bit numbers that need no decoding
    int32_t columnSize = 1;       ///< how many rows a large frame has
    int32_t rowCount = 1;         ///< how many of them are transformed
    int32_t peakParts = 1;        ///< how many blocks look for the peaks of a segment
    double* peaks = nullptr;      ///< as [segment][part][least, greatest]
    double* means = nullptr;      ///< as [segment][frame][I, Q]; null unless they are removed
    const void* window = nullptr; ///< this and the arrays below are of the job's precision
    const void* twiddles = nullptr;
    int32_t* dwarfed = nullptr; ///< set if the frames of any segment cannot share a scale
    void* batch = nullptr;      ///< cuFFT's frames, or the rows of large ones
    void* sum = nullptr;        ///< null if not wanted, like the next two
    void* max = nullptr;
    void* min = nullptr;
};

/// A RowEdges.
struct DeviceRowEdges {
    const int64_t* list = nullptr;
    int64_t first = 0;

    SIDELOBE_SHARED int64_t operator[](int64_t row) const {
        return list == nullptr ? first + row : list[row];
    }
};

/// Joins the powers of a group of segments to one output's cells.
struct PoolWork {
    const SegmentRecord* segments = nullptr;
    int32_t segmentCount = 0;
    const void* powers = nullptr;
    int64_t bins = 0;
    BinScale scale;
    Pool pool = Pool::Mean;
    const int64_t* columnEdges = nullptr;
    DeviceRowEdges rowEdges;
    int64_t firstColumn = 0;
    int64_t rows = 0;
    int32_t* columnSegments = nullptr; ///< the first and the end segment of each column of the group
    int32_t binLanes = 1; ///< threads that share a row's bins; the rest of blockDim.y share segments
    LevelFinder levelOf;
    int64_t cellCount = 0;
    double* cells = nullptr; ///< a histogram's hold 64-bit counts until they are finished
    double* frameCounts = nullptr;
    /// For each row, what rounding has lost of the sum of the column that a group ended in.
    double* lastCarries = nullptr;
    double* nextCarries = nullptr;
};

inline constexpr int poolThreads = 1024;

struct EnvelopeWork {
    Samples samples;
    int64_t firstSample = 0;
    int64_t endSample = 0;
    const int64_t* edges = nullptr;
    int64_t columns = 0;
    /// As [column][I, Q][min, max]. Until they are finished they are integer keys, and 0 is none.
    double* ranges = nullptr;
};

inline constexpr int envelopeSamplesPerWarp = 4096;

/// Copies 64-bit words from pinned host memory.
struct FetchWork {
    void* to = nullptr;
    const void* from = nullptr;
    int64_t count = 0;
};

/// For kernels that treat each number of an array alike.
struct ArrayWork {
    void* data = nullptr;
    int64_t count = 0;
    double value = 0;
};

} // namespace sidelobe::gpu
