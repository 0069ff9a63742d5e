#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sidelobe {

/// Where an item lies in each row, and where the items of the rows go.
struct ColumnCopy {
    int64_t offset = 0;
    int64_t itemBytes = 0;
    std::byte* to = nullptr;
};

/// splitRows() may load, and ignore, this many bytes past the last item.
inline constexpr int64_t splitSlackBytes = 16;

/// Takes rows apart into columns, which are in the order of their offsets. The items of the first row become
/// item `firstItem` of each.
void splitRows(const std::byte* rows, int64_t strideBytes, int64_t rowCount,
               std::span<const ColumnCopy> columns, int64_t firstItem);

} // namespace sidelobe
