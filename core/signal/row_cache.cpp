#include "core/signal/row_cache.h"

#include "core/base/platform/file.h"
#include "core/signal/columns.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

namespace sidelobe {
namespace {

/// This much of a file stays in L2 while it is taken apart.
constexpr int64_t readBytes = 128 << 10;
/// A cache may hold this much however full the others are.
constexpr int64_t leastBytes = 4 << 20;

/// Beyond this, the wait for the tiles of a step is short beside its work.
constexpr int64_t mostAheadBytes = 12 << 20;

std::atomic<int64_t> bytesOfAllCaches = 0;

/// An odd multiple of 32, so that the columns of a tile start in different sets of the processor's cache.
int64_t tileRowsOf(const RowRegion& region) {
    return (std::max<int64_t>(2 * readBytes / region.strideBytes, 512) / 32 | 1) * 32;
}

/// The bytes of a row that these columns take. Those of a region nearly always have one size.
int64_t widthOf(const RowRegion& region, size_t first, size_t end) {
    const int64_t itemBytes = region.columns.front().itemBytes;
    const auto columns = std::span(region.columns).subspan(first, end - first);
    if (region.oneSize)
        return itemBytes * std::ssize(columns);
    int64_t bytes = 0;
    for (const RowColumn& column : columns)
        bytes += column.itemBytes;
    return bytes;
}

bool fits(std::span<const SampleSource* const> sources) {
    // Tasks name a source once each, and its first byte tells it from the others.
    std::map<std::pair<const InputFile*, int64_t>, int64_t> bytes;
    for (const SampleSource* source : sources)
        if (!source->extents.empty())
            bytes[{source->file.get(), source->extents.front().byteOffset}] =
                source->sampleCount() * source->sampleBytes();
    int64_t total = 0;
    for (const auto& entry : bytes)
        total += entry.second;
    return total <= RowCache::mostBytes;
}

} // namespace

RowCache::RowCache(std::span<const SampleSource* const> sources, Use use, int64_t leadRows)
    : map_(sources, use == Use::Repeated && fits(sources)), leadRows_(leadRows),
      keepsAll_(use == Use::Repeated && map_.usedBytes() <= mostBytes) {}

RowCache::~RowCache() {
    bytesOfAllCaches -= bytes_;
}

std::optional<int64_t> RowCache::read(ColumnRead read, std::span<std::byte> out) {
    read.leadRows = std::max(read.leadRows, leadRows_);
    if (const auto ahead = outer_ != nullptr ? outer_->read(read, out) : std::nullopt)
        return ahead;
    const auto place = map_.find(read, std::ssize(out));
    if (!place || (place->region->strideBytes == 1 && !keepsAll_))
        return std::nullopt;

    const RowRegion& region = *place->region;
    const int64_t tileRows = tileRowsOf(region);
    const int64_t leadRows = std::min(std::max(place->rows, read.leadRows), region.rows());
    const int64_t leadBytes = std::max(leadRows, tileRows) * region.usedBytes;
    const size_t bands = keepsAll_ ? 1 : std::bit_ceil(size_t((leadBytes - 1) / mostLeadBytes + 1));
    const size_t bandColumns = (region.columns.size() + bands - 1) / bands;
    if (bands > 1 && bandColumns == 1)
        return std::nullopt;
    Key key{&region, place->column / bandColumns * bandColumns};
    key.endColumn = std::min(key.firstColumn + bandColumns, region.columns.size());
    const int64_t width = widthOf(region, key.firstColumn, key.endColumn);
    key.firstRow = place->firstRow / tileRows * tileRows;
    Visit visit{.key = key, .endRow = place->firstRow + place->rows, .width = width};
    // Readers in step would all wait for the same tiles, so each loads one for the next step.
    const int64_t aheadRows =
        read.leadRows > 0 && place->rows * width <= mostAheadBytes ? place->rows + tileRows : 0;
    visit.aheadRow = std::min(visit.endRow + aheadRows, region.rows());
    visit.keptBytes = keepsAll_ ? mostBytes
                                : std::max(leastBytes, 2 * std::max(leadRows * width, read.leadBytes) +
                                                           (2 * tileRows + aheadRows) * width);

    // Threads that want the same tiles share their loading, since none waits before it has tried them all.
    while (Tile* const fresh = holdMore(visit))
        load(*fresh, *read.file);
    if (Tile* const ahead = aheadRows > 0 ? holdAhead(visit) : nullptr) {
        load(*ahead, *read.file);
        --ahead->users;
    }

    const int64_t itemBytes = region.columns[place->column].itemBytes;
    const int64_t before = widthOf(region, key.firstColumn, place->column);
    bool whole = true;
    for (Tile* const tile : visit.held) {
        const int64_t first = std::max(place->firstRow, tile->key.firstRow);
        const int64_t end = std::min(visit.endRow, tile->key.firstRow + tile->rows);
        whole = whole && await(*tile);
        if (whole)
            std::memcpy(out.data() + (first - place->firstRow) * itemBytes,
                        tile->data.get() + before * tile->rows + (first - tile->key.firstRow) * itemBytes,
                        size_t((end - first) * itemBytes));
    }
    for (Tile* const tile : visit.held)
        --tile->users;
    // The reader then meets the failure itself, unless that lies in the rows of others.
    if (!whole)
        return std::nullopt;
    return keepsAll_ ? 0 : place->rows * width;
}

RowCache::Tile* RowCache::holdMore(Visit& visit) {
    const int64_t tileRows = tileRowsOf(*visit.key.region);
    Key key = visit.key;
    key.firstRow += std::ssize(visit.held) * tileRows;
    if (key.firstRow >= visit.endRow)
        return nullptr;
    visit.held.reserve(size_t((visit.endRow - visit.key.firstRow) / tileRows + 1));
    const std::scoped_lock lock(mutex_);
    for (auto found = index_.find(key); key.firstRow < visit.endRow; key.firstRow += tileRows, ++found) {
        if (found == index_.end() || found->first != key)
            return visit.held.emplace_back(&add(key, visit));
        ++visit.held.emplace_back(found->second)->users;
    }
    return nullptr;
}

RowCache::Tile* RowCache::holdAhead(const Visit& visit) {
    const int64_t tileRows = tileRowsOf(*visit.key.region);
    Key key = visit.key;
    key.firstRow -= tileRows;
    const std::scoped_lock lock(mutex_);
    // Readers that skip leave no tile just before their own.
    if (!index_.contains(key))
        return nullptr;
    key = visit.held.back()->key;
    for (auto found = index_.find(key); found != index_.end() && found->first == key; ++found) {
        key.firstRow += tileRows;
        if (key.firstRow >= visit.aheadRow)
            return nullptr;
    }
    return &add(key, visit);
}

RowCache::Tile& RowCache::add(const Key& key, const Visit& visit) {
    std::list<Tile> made(1);
    Tile& tile = made.front();
    tile.key = key;
    tile.rows = std::min(tileRowsOf(*key.region), key.region->rows() - key.firstRow);
    tile.bytes = tile.rows * visit.width;
    tile.users = 1;
    makeRoom(tile, visit.keptBytes);
    tiles_.splice(tiles_.end(), made);
    index_.emplace(key, &tile);
    return tile;
}

void RowCache::makeRoom(Tile& tile, int64_t keptBytes) {
    const auto isFull = [&] {
        const int64_t added = tile.data ? 0 : tile.bytes;
        return bytes_ + added > keptBytes ||
               (bytes_ + added > leastBytes && bytesOfAllCaches + added > mostBytes);
    };
    for (auto old = tiles_.begin(); old != tiles_.end() && isFull();) {
        if (old->users > 0) {
            ++old;
            continue;
        }
        if (!tile.data && old->bytes == tile.bytes) {
            tile.data = std::move(old->data);
        } else {
            bytes_ -= old->bytes;
            bytesOfAllCaches -= old->bytes;
        }
        index_.erase(old->key);
        old = tiles_.erase(old);
    }
    if (tile.data)
        return;
    tile.data = std::make_unique_for_overwrite<std::byte[]>(size_t(tile.bytes));
    bytes_ += tile.bytes;
    bytesOfAllCaches += tile.bytes;
}

void RowCache::load(Tile& tile, const InputFile& file) {
    const bool whole = fill(tile, file);
    const std::scoped_lock lock(mutex_);
    tile.state = whole ? Tile::State::Ready : Tile::State::Failed;
    loaded_.notify_all();
}

bool RowCache::await(const Tile& tile) {
    if (tile.state == Tile::State::Loading) {
        std::unique_lock lock(mutex_);
        loaded_.wait(lock, [&] { return tile.state != Tile::State::Loading; });
    }
    return tile.state == Tile::State::Ready;
}

bool RowCache::fill(const Tile& tile, const InputFile& file) try {
    const RowRegion& region = *tile.key.region;
    const int64_t stride = region.strideBytes;
    const int64_t start = region.firstByte + tile.key.firstRow * stride;
    if (stride == 1) {
        file.read(start, {tile.data.get(), size_t(tile.rows)});
        return true;
    }
    std::vector<ColumnCopy> columns;
    std::byte* to = tile.data.get();
    for (size_t index = tile.key.firstColumn; index < tile.key.endColumn; ++index) {
        columns.push_back({region.columns[index].offset, region.columns[index].itemBytes, to});
        to += tile.rows * region.columns[index].itemBytes;
    }
    // Enough rows to fill a cache line of each column, unless they are very wide.
    const int64_t leastRows = std::clamp<int64_t>(8 * readBytes / stride, 1, 32);
    const int64_t step = std::min(std::max(readBytes / stride / 32 * 32, leastRows), tile.rows);
    const auto rows = std::make_unique_for_overwrite<std::byte[]>(size_t(step * stride + splitSlackBytes));
    for (int64_t done = 0; done < tile.rows; done += step) {
        const int64_t count = std::min(step, tile.rows - done);
        const int64_t offset = start + done * stride;
        file.read(offset, {rows.get(), size_t(std::min(count * stride, region.endByte - offset))});
        splitRows(rows.get(), stride, count, columns, done);
    }
    return true;
} catch (const std::exception&) {
    return false;
}

} // namespace sidelobe
