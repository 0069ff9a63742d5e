#include "core/signal/columns.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace sidelobe {
namespace {

/// The cache lines of this many rows stay in L1 while the columns in them are taken.
constexpr int64_t blockRows = 256;

struct Rows {
    const std::byte* data;
    int64_t stride;
    int64_t count;
    int64_t firstItem;
};

/// An item of 3 or 6 bytes moves as a whole word, whose excess the next one overwrites.
template <size_t Size>
void gather(const Rows& rows, int64_t firstRow, const ColumnCopy& column) {
    const int64_t stride = rows.stride;
    const std::byte* from = rows.data + firstRow * stride + column.offset;
    std::byte* to = column.to + (rows.firstItem + firstRow) * int64_t(Size);
    if (firstRow == rows.count)
        return;
#pragma GCC unroll 8
    for (int64_t left = rows.count - firstRow - 1; left > 0; --left, from += stride, to += Size)
        std::memcpy(to, from, std::bit_ceil(Size));
    std::memcpy(to, from, Size);
}

#ifdef __SSE2__
template <size_t Size>
void zip(__m128i a, __m128i b, __m128i& low, __m128i& high) {
    low = Size == 1   ? _mm_unpacklo_epi8(a, b)
          : Size == 2 ? _mm_unpacklo_epi16(a, b)
          : Size == 4 ? _mm_unpacklo_epi32(a, b)
                      : _mm_unpacklo_epi64(a, b);
    high = Size == 1   ? _mm_unpackhi_epi8(a, b)
           : Size == 2 ? _mm_unpackhi_epi16(a, b)
           : Size == 4 ? _mm_unpackhi_epi32(a, b)
                       : _mm_unpackhi_epi64(a, b);
}

/// Transposes squares of 16 bytes a side, by zipping their two halves once for each bit of a row's number.
/// Returns how many rows it took.
template <size_t Size>
int64_t transpose(const Rows& rows, std::span<const ColumnCopy> strip) {
    constexpr int64_t side = 16 / Size;
    constexpr int rounds = std::countr_zero(uint64_t(side));
    const int64_t stride = rows.stride;
    const int64_t end = rows.count / side * side;
    const std::byte* from = rows.data + strip.front().offset;
    std::array<std::byte*, side> targets{};
    for (const ColumnCopy& column : strip)
        targets[(column.offset - strip.front().offset) / Size] = column.to + rows.firstItem * int64_t(Size);
    for (int64_t row = 0; row < end; row += side) {
        __m128i square[side];
#pragma GCC unroll 16
        for (int64_t line = 0; line < side; ++line, from += stride)
            square[line] = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
#pragma GCC unroll 4
        for (int round = 0; round < rounds; ++round) {
            __m128i zipped[side];
#pragma GCC unroll 8
            for (int64_t line = 0; line < side / 2; ++line)
                zip<Size>(square[line], square[line + side / 2], zipped[2 * line], zipped[2 * line + 1]);
#pragma GCC unroll 16
            for (int64_t line = 0; line < side; ++line)
                square[line] = zipped[line];
        }
#pragma GCC unroll 16
        for (int64_t line = 0; line < side; ++line)
            if (targets[line] != nullptr)
                _mm_storeu_si128(reinterpret_cast<__m128i*>(targets[line] + row * int64_t(Size)),
                                 square[line]);
    }
    return end;
}
#endif

/// Takes the columns that start the list and lie within one vector. Returns how many those are.
template <size_t Size>
size_t splitStrip(const Rows& rows, std::span<const ColumnCopy> columns) {
    constexpr auto bytes = int64_t(Size);
    size_t count = 1;
    int64_t done = 0;
#ifdef __SSE2__
    if constexpr (std::has_single_bit(Size) && Size < 16) {
        const auto joins = [&](const ColumnCopy& column) {
            const int64_t distance = column.offset - columns.front().offset;
            return column.itemBytes == bytes && distance % bytes == 0 && distance < 16;
        };
        while (count < columns.size() && joins(columns[count]))
            ++count;
        done = count > 1 ? transpose<Size>(rows, columns.first(count)) : 0;
    }
#endif
    for (const ColumnCopy& column : columns.first(count))
        gather<bytes>(rows, done, column);
    return count;
}

size_t splitFirst(const Rows& rows, std::span<const ColumnCopy> columns) {
    switch (columns.front().itemBytes) {
    case 1: return splitStrip<1>(rows, columns);
    case 2: return splitStrip<2>(rows, columns);
    case 3: return splitStrip<3>(rows, columns);
    case 4: return splitStrip<4>(rows, columns);
    case 6: return splitStrip<6>(rows, columns);
    case 8: return splitStrip<8>(rows, columns);
    default: return splitStrip<16>(rows, columns);
    }
}

} // namespace

void splitRows(const std::byte* rows, int64_t strideBytes, int64_t rowCount,
               std::span<const ColumnCopy> columns, int64_t firstItem) {
    for (int64_t first = 0; first < rowCount; first += blockRows) {
        const Rows block{rows + first * strideBytes, strideBytes, std::min(blockRows, rowCount - first),
                         firstItem + first};
        for (std::span<const ColumnCopy> left = columns; !left.empty();)
            left = left.subspan(splitFirst(block, left));
    }
}

} // namespace sidelobe
