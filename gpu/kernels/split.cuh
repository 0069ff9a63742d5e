#pragma once

// Moving data: from the rows of a file to the packed samples of each channel, and from the host.

#include "gpu/kernels/channel_parameters.h"
#include "gpu/kernels/common.cuh"

namespace sidelobe::gpu {

/// The bytes of a number as a little-endian word. A row need not be aligned.
__device__ inline uint64_t wordAt(const uint8_t* from, int bytes, bool bigEndian) {
    uint64_t word = 0;
    for (int byte = 0; byte < bytes; ++byte)
        word |= uint64_t(from[bigEndian ? bytes - 1 - byte : byte]) << 8 * byte;
    return word;
}

__device__ inline void storeWord(uint64_t word, int bytes, uint8_t* to) {
    if (bytes == 8)
        *reinterpret_cast<uint64_t*>(to) = word;
    else if (bytes == 4)
        *reinterpret_cast<uint32_t*>(to) = uint32_t(word);
    else if (bytes == 2)
        *reinterpret_cast<uint16_t*>(to) = uint16_t(word);
    else
        for (int byte = 0; byte < bytes; ++byte)
            to[byte] = uint8_t(word >> 8 * byte);
}

/// The word of a number as a float or a double.
template <class Number>
__device__ uint64_t floatWord(Number number, NumberType type) {
    return type == NumberType::F32 ? __float_as_uint(float(number))
                                   : uint64_t(__double_as_longlong(double(number)));
}

/// One thread for each row (x) and column (y).
__device__ inline void splitRow(const SplitWork& work) {
    const int64_t row = threadInGrid();
    const int64_t index = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= work.rowCount || index >= work.columnCount)
        return;
    const ColumnRecord column = work.columns[index];
    const int bytes = bytesOf(column.type);
    for (int part = 0; part < column.parts; ++part) {
        uint64_t word = floatWord(NAN, column.type);
        if (work.rows != nullptr)
            word = wordAt(work.rows + row * work.rowBytes + column.offset + part * column.quadratureBytes,
                          bytesOf(column.typeInFile), column.bigEndian != 0);
        if (work.rows != nullptr && column.type != column.typeInFile)
            word = withStoredType(column.typeInFile, [&](auto stored) {
                memcpy(&stored, &word, sizeof stored);
                return floatWord(valueOf(stored), column.type);
            });
        storeWord(word, bytes, column.to + ((work.firstItem + row) * column.parts + part) * bytes);
    }
}

__device__ inline void fetchWord(const FetchWork& work) {
    if (const int64_t at = threadInGrid(); at < work.count)
        static_cast<uint64_t*>(work.to)[at] = static_cast<const uint64_t*>(work.from)[at];
}

} // namespace sidelobe::gpu
