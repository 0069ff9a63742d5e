#pragma once

#include "core/signal/row_map.h"

#include <atomic>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>

namespace sidelobe {

/// Reads the rows that channels share once, and keeps them in tiles that are taken apart by column. All the
/// caches of a process keep to one limit of memory between them. What the constructing thread's shared
/// reading can serve is left to that.
class RowCache final : public SharedReading {
public:
    static constexpr int64_t mostBytes = 96 << 20;
    /// How far readers may be apart and still share all columns.
    static constexpr int64_t mostLeadBytes = mostBytes / 3;

    enum class Use {
        /// The readers go through the file in step, so only the latest rows are kept.
        InStep,
        /// They may come back, so everything is kept if it fits, short runs of one channel too.
        Repeated
    };

    /// The sources lie in files. Every read is taken to lead by at least `leadRows`.
    RowCache(std::span<const SampleSource* const> sources, Use use, int64_t leadRows = 0);
    ~RowCache() override;
    RowCache(const RowCache&) = delete;
    RowCache& operator=(const RowCache&) = delete;

    std::optional<int64_t> read(ColumnRead read, std::span<std::byte> out) override;

private:
    /// Some rows of some columns. A reader that leads by too much to keep all columns keeps its neighbours.
    struct Key {
        const RowRegion* region = nullptr;
        size_t firstColumn = 0;
        size_t endColumn = 0;
        int64_t firstRow = 0;
        auto operator<=>(const Key&) const = default;
    };

    struct Tile {
        enum class State { Loading, Ready, Failed };
        Key key;
        int64_t rows = 0;
        std::unique_ptr<std::byte[]> data;
        int64_t bytes = 0;
        std::atomic<State> state = State::Loading;
        std::atomic<int> users = 0; ///< rises only under the mutex
    };

    /// One read's way through the tiles.
    struct Visit {
        Key key; ///< of its first tile
        int64_t endRow = 0;
        int64_t aheadRow = 0; ///< the end of what it may load for later reads
        int64_t width = 0;    ///< the bytes of a tile's row
        int64_t keptBytes = 0;
        std::vector<Tile*> held;
    };

    /// Holds the visit's next tiles, up to one that is new. It returns that for the caller to load.
    Tile* holdMore(Visit& visit);
    /// Holds a new tile beyond the visit's, if one is worth loading.
    Tile* holdAhead(const Visit& visit);
    Tile& add(const Key& key, const Visit& visit);
    void makeRoom(Tile& tile, int64_t keptBytes);
    void load(Tile& tile, const InputFile& file);
    /// These two return false if the tile could not be read.
    static bool fill(const Tile& tile, const InputFile& file);
    bool await(const Tile& tile);

    SharedReading* const outer_ = sharedReading();
    const RowMap map_;
    const int64_t leadRows_;
    const bool keepsAll_;

    std::mutex mutex_;
    std::condition_variable loaded_;
    std::list<Tile> tiles_; ///< the oldest first
    std::map<Key, Tile*> index_;
    int64_t bytes_ = 0;
};

} // namespace sidelobe
