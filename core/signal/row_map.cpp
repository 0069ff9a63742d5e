#include "core/signal/row_map.h"

#include "core/base/platform/file.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// One extent of one column.
struct Run {
    int64_t firstByte = 0;
    int64_t endByte = 0;
    int64_t itemBytes = 0;
};

/// Whether its samples lie in such short runs that reading each by itself would cost more than keeping them.
bool isScattered(const SampleSource& source) {
    constexpr int64_t longRunBytes = 64 << 10;
    return source.sampleCount() * source.strideBytes < std::ssize(source.extents) * longRunBytes;
}

void addRuns(const SampleSource& source, std::vector<Run>& runs) {
    const int64_t itemBytes = numberBytesInFile(source) * (hasPartsApart(source) ? 1 : source.parts());
    const bool interleaved = isInterleaved(source);
    for (const Extent& extent : source.extents) {
        if (extent.isGap() || extent.sampleCount == 0)
            continue;
        const int64_t end = extent.byteOffset + (extent.sampleCount - 1) * source.strideBytes + itemBytes;
        runs.push_back({extent.byteOffset, end, interleaved ? itemBytes : 1});
        if (hasPartsApart(source))
            runs.push_back(
                {extent.byteOffset + source.quadratureBytes, end + source.quadratureBytes, itemBytes});
    }
}

std::vector<RowRegion> regionsOf(std::vector<Run>& runs, int64_t stride) {
    std::ranges::sort(runs, {}, &Run::firstByte);
    std::vector<RowRegion> regions;
    for (auto run = runs.begin(); run != runs.end();) {
        RowRegion region{run->firstByte, run->endByte, stride};
        // Runs of one row need not overlap, and bytes that are packed need only touch.
        const auto joins = [&] {
            return run->firstByte <
                   std::max(region.endByte + (stride == 1 ? 1 : 0), region.firstByte + stride);
        };
        const auto first = run;
        for (; run != runs.end() && joins(); ++run) {
            region.endByte = std::max(region.endByte, run->endByte);
            const RowColumn column{(run->firstByte - region.firstByte) % stride, run->itemBytes};
            if (column.offset + column.itemBytes <= stride)
                region.columns.push_back(column);
        }
        std::ranges::sort(region.columns);
        region.columns.erase(std::unique(region.columns.begin(), region.columns.end()), region.columns.end());
        region.columns.shrink_to_fit();
        for (const RowColumn& column : region.columns) {
            region.usedBytes += column.itemBytes;
            region.oneSize &= column.itemBytes == region.columns.front().itemBytes;
        }
        if (region.usedBytes > 0 && (stride == 1 || run - first > 1))
            regions.push_back(std::move(region));
    }
    return regions;
}

} // namespace

bool RowMap::Layout::holds(const InputFile* other, const Path& otherPath, int64_t stride) const {
    return stride == strideBytes && (file ? file.get() == other : path.native() == otherPath.native());
}

RowMap::RowMap(std::span<const SampleSource* const> sources, bool withPacked) {
    std::vector<std::vector<Run>> runs;
    for (const SampleSource* source : sources) {
        if (!isInterleaved(*source) && !(withPacked && isScattered(*source)))
            continue;
        const int64_t stride = isInterleaved(*source) ? source->strideBytes : 1;
        size_t index = 0;
        while (index < layouts_.size() && !layouts_[index].holds(source->file.get(), source->path, stride))
            ++index;
        if (index == layouts_.size()) {
            layouts_.push_back({source->file, source->path, stride});
            runs.emplace_back();
        }
        addRuns(*source, runs[index]);
    }
    for (size_t index = 0; index < layouts_.size(); ++index) {
        layouts_[index].regions = regionsOf(runs[index], layouts_[index].strideBytes);
        for (const RowRegion& region : layouts_[index].regions)
            usedBytes_ += region.rows() * region.usedBytes;
    }
}

std::optional<RowMap::Place> RowMap::find(const ColumnRead& read, int64_t bytes) const {
    const bool packed = read.strideBytes == read.itemBytes;
    const int64_t stride = packed ? 1 : read.strideBytes;
    const int64_t itemBytes = packed ? 1 : read.itemBytes;
    const auto layout = std::ranges::find_if(
        layouts_, [&](const Layout& own) { return own.holds(read.file, read.file->path(), stride); });
    if (layout == layouts_.end() || bytes == 0)
        return std::nullopt;
    const auto above = std::ranges::upper_bound(layout->regions, read.byteOffset, {}, &RowRegion::firstByte);
    if (above == layout->regions.begin())
        return std::nullopt;
    const RowRegion& region = *std::prev(above);
    const int64_t rows = bytes / itemBytes;
    const int64_t distance = read.byteOffset - region.firstByte;
    const RowColumn wanted{distance % stride, itemBytes};
    const auto column = std::ranges::lower_bound(region.columns, wanted);
    if (column == region.columns.end() || *column != wanted ||
        read.byteOffset + (rows - 1) * stride + itemBytes > region.endByte)
        return std::nullopt;
    return Place{&region, size_t(column - region.columns.begin()), distance / stride, rows};
}

int numberBytesInFile(const SampleSource& source) {
    return bytesOf(source.widenedFrom.value_or(source.encoding.type));
}

bool hasPartsApart(const SampleSource& source) {
    return source.complex && source.quadratureBytes != numberBytesInFile(source);
}

bool isInterleaved(const SampleSource& source) {
    return source.strideBytes > numberBytesInFile(source) * (hasPartsApart(source) ? 1 : source.parts());
}

} // namespace sidelobe
