#pragma once

#include "core/base/shared_reading.h"
#include "core/signal/sample_source.h"

namespace sidelobe {

/// An item of each row.
struct RowColumn {
    int64_t offset = 0;
    int64_t itemBytes = 0;
    auto operator<=>(const RowColumn&) const = default;
};

/// A stretch of a file that several channels share as rows. Channels that lie side by side, and are not
/// interleaved, share rows of one byte.
struct RowRegion {
    int64_t firstByte = 0;
    int64_t endByte = 0;
    int64_t strideBytes = 0;
    std::vector<RowColumn> columns; ///< in order
    int64_t usedBytes = 0;          ///< of each row
    bool oneSize = true;            ///< whether all items are as large

    int64_t rows() const { return (endByte - firstByte + strideBytes - 1) / strideBytes; }
};

/// Finds the rows that sources share, from their extents.
class RowMap {
public:
    /// The sources lie in files. Those that are not interleaved count only `withPacked`, and if their runs
    /// are short.
    RowMap(std::span<const SampleSource* const> sources, bool withPacked);

    struct Place {
        const RowRegion* region = nullptr;
        size_t column = 0;
        int64_t firstRow = 0;
        int64_t rows = 0;
    };
    /// None unless all of a read of that many bytes lies in one column of one region.
    std::optional<Place> find(const ColumnRead& read, int64_t bytes) const;

    /// Of all the columns of all the regions.
    int64_t usedBytes() const { return usedBytes_; }

private:
    struct Layout {
        std::shared_ptr<const InputFile> file; ///< none if each reader opens the path
        Path path;
        int64_t strideBytes = 0;
        std::vector<RowRegion> regions; ///< in order

        bool holds(const InputFile* other, const Path& otherPath, int64_t stride) const;
    };

    std::vector<Layout> layouts_;
    int64_t usedBytes_ = 0;
};

/// Whether Q does not follow straight on I, so that the two are columns of their own.
bool hasPartsApart(const SampleSource& source);
/// Of one number in the file.
int numberBytesInFile(const SampleSource& source);
/// Whether other things lie between its samples in a file.
bool isInterleaved(const SampleSource& source);

} // namespace sidelobe
