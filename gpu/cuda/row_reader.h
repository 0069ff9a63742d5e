#pragma once

#include "core/signal/block_reader.h"
#include "gpu/kernels/channel_parameters.h"

#include <functional>

namespace sidelobe::gpu {

/// Sources that are interleaved in the same rows of a file, or one source by itself.
struct RowGroup {
    /// In the order of their bytes, and with neither scaling nor an open file.
    std::vector<SampleSource> columns;
    std::shared_ptr<const InputFile> file; ///< none for samples in memory
};

/// The group and the column of a source.
struct ColumnPlace {
    size_t group = 0;
    size_t column = 0;
};

/// Gathers sources that are not derived, and notes the place of each. Wider rows are not shared.
std::vector<RowGroup> groupByRows(std::span<const SampleSource* const> sources, int64_t mostRowBytes,
                                  std::vector<ColumnPlace>& places);

/// Reads what crosses the bus for a group: the packed samples of one column, or the whole rows of several.
class RowReader {
public:
    explicit RowReader(const RowGroup& group);

    bool givesWholeRows() const { return !records_.empty(); }
    int64_t rowBytes() const { return rowBytes_; }
    /// Where the columns lie in whole rows.
    const std::vector<ColumnRecord>& records() const { return records_; }

    /// Whole rows in a gap are left as they are. Several threads may read at once.
    void read(int64_t first, std::span<std::byte> out) const;
    /// Calls `visit` for each extent's share of some rows, with its first row's place in the file.
    void forEachRun(SampleRange rows, const std::function<void(SampleRange, Extent)>& visit) const;

    static int64_t rowBytesOf(std::span<const SampleSource> columns);

private:
    const BlockReader first_;
    const int64_t rowBytes_;
    std::vector<int64_t> extentStarts_{0};
    std::vector<ColumnRecord> records_;
    int64_t usedBytes_ = 0; ///< up to the end of a row's last column
};

} // namespace sidelobe::gpu
