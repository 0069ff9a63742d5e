#include "gpu/cuda/row_reader.h"

#include "core/signal/row_map.h"

#include <algorithm>
#include <numeric>

namespace sidelobe::gpu {
namespace {

int64_t quadratureOf(const SampleSource& source) {
    return source.complex ? source.quadratureBytes : 0;
}

/// Of the first sample that the file has.
int64_t offsetOf(const SampleSource& source) {
    const auto found = std::ranges::find_if_not(source.extents, &Extent::isGap);
    return found == source.extents.end() ? 0 : found->byteOffset;
}

int64_t firstByteOf(const SampleSource& source) {
    return offsetOf(source) + std::min<int64_t>(quadratureOf(source), 0);
}

int64_t endByteOf(const SampleSource& source) {
    return offsetOf(source) + std::max<int64_t>(quadratureOf(source), 0) + numberBytesInFile(source);
}

/// Whether `later` has a sample in each row that `first` starts, and no other.
bool sharesRows(const SampleSource& first, const SampleSource& later) {
    const int64_t distance = offsetOf(later) - offsetOf(first);
    const auto isAlike = [&](const Extent& one, const Extent& other) {
        return one.sampleCount == other.sampleCount && one.isGap() == other.isGap() &&
               (one.isGap() || other.byteOffset - one.byteOffset == distance);
    };
    return std::max(endByteOf(first), endByteOf(later)) - firstByteOf(first) <= first.strideBytes &&
           std::ranges::equal(first.extents, later.extents, isAlike);
}

auto layoutOf(const SampleSource& source) {
    return std::tuple(source.supplier.get(), source.file.get(),
                      std::basic_string_view<Path::value_type>(source.path.native()), source.strideBytes);
}

SampleSource withFile(SampleSource source, const std::shared_ptr<const InputFile>& file) {
    source.file = file;
    return source;
}

/// The place of a column that is there already, or of a new one.
std::optional<size_t> join(RowGroup& group, const SampleSource& column, int64_t mostRowBytes) {
    std::vector<SampleSource>& columns = group.columns;
    for (size_t index = columns.size(); index > 0 && firstByteOf(columns[index - 1]) == firstByteOf(column);
         --index)
        if (columns[index - 1] == column)
            return index - 1;
    if (!group.file || column.strideBytes > mostRowBytes || !sharesRows(columns.front(), column))
        return std::nullopt;
    columns.push_back(column);
    return columns.size() - 1;
}

} // namespace

std::vector<RowGroup> groupByRows(std::span<const SampleSource* const> sources, int64_t mostRowBytes,
                                  std::vector<ColumnPlace>& places) {
    std::vector<size_t> order(sources.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t index) {
        return std::pair(layoutOf(*sources[index]), firstByteOf(*sources[index]));
    });
    places.resize(sources.size());
    std::vector<RowGroup> groups;
    std::shared_ptr<const InputFile> file;
    size_t open = 0; // the first group that later sources may still join
    for (const SampleSource* last = nullptr; const size_t index : order) {
        const SampleSource& source = *sources[index];
        if (last == nullptr || layoutOf(*last) != layoutOf(source)) {
            open = groups.size();
            file =
                source.file || source.supplier ? source.file : std::make_shared<const InputFile>(source.path);
        }
        last = &source;
        // Stored samples stay the same when a calibration changes, and each job borrows the file anew.
        const SampleSource column = withFile(withoutScaling(source), nullptr);
        while (open < groups.size() &&
               firstByteOf(groups[open].columns.front()) + std::min(source.strideBytes, mostRowBytes) <
                   firstByteOf(source))
            ++open;
        std::optional<size_t> found;
        size_t group = open;
        for (; group < groups.size() && !found; group += found ? 0 : 1)
            found = join(groups[group], column, mostRowBytes);
        if (!found)
            groups.push_back({{column}, file});
        places[index] = {group, found.value_or(0)};
    }
    return groups;
}

int64_t RowReader::rowBytesOf(std::span<const SampleSource> columns) {
    return columns.size() > 1 ? columns.front().strideBytes : columns.front().sampleBytes();
}

RowReader::RowReader(const RowGroup& group)
    : first_(withFile(group.columns.front(), group.file)), rowBytes_(rowBytesOf(group.columns)) {
    if (group.columns.size() == 1)
        return;
    for (const Extent& extent : first_.source().extents)
        extentStarts_.push_back(extentStarts_.back() + extent.sampleCount);
    const int64_t origin = firstByteOf(first_.source());
    for (const SampleSource& column : group.columns) {
        records_.push_back({.offset = int32_t(offsetOf(column) - origin),
                            .quadratureBytes = int32_t(quadratureOf(column)),
                            .parts = column.parts(),
                            .bigEndian = column.encoding.bigEndian ? 1 : 0,
                            .typeInFile = column.widenedFrom.value_or(column.encoding.type),
                            .type = column.encoding.type});
        usedBytes_ = std::max(usedBytes_, endByteOf(column) - origin);
    }
}

void RowReader::forEachRun(SampleRange rows, const std::function<void(SampleRange, Extent)>& visit) const {
    auto index = size_t(std::ranges::upper_bound(extentStarts_, rows.first) - extentStarts_.begin() - 1);
    for (int64_t at = rows.first; at < rows.end; ++index) {
        Extent run = first_.source().extents[index];
        run.sampleCount = std::min(rows.end, extentStarts_[index + 1]) - at;
        if (!run.isGap())
            run.byteOffset += (at - extentStarts_[index]) * rowBytes_ - records_.front().offset;
        if (run.sampleCount > 0)
            visit({at, at + run.sampleCount}, run);
        at += run.sampleCount;
    }
}

void RowReader::read(int64_t first, std::span<std::byte> out) const {
    if (!givesWholeRows()) {
        first_.readStored(first, out);
        return;
    }
    const InputFile& file = *first_.source().file;
    forEachRun({first, first + std::ssize(out) / rowBytes_}, [&](SampleRange rows, Extent run) {
        if (!run.isGap())
            file.read(run.byteOffset, out.subspan((rows.first - first) * rowBytes_,
                                                  (rows.count() - 1) * rowBytes_ + usedBytes_));
    });
    file.checkUnchanged();
}

} // namespace sidelobe::gpu
