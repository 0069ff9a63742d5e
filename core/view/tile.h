#pragma once

#include "core/compute/pool.h"

#include <atomic>
#include <limits>
#include <memory>
#include <span>
#include <vector>

namespace sidelobe {

/// The level of a cell or pixel with nothing under it.
inline constexpr float noLevel = -std::numeric_limits<float>::infinity();
/// Levels below this stand for a power of zero.
inline constexpr float silenceDb = -3000;

/// 10 log10(power), which a float holds for any unit. NaN gives noLevel.
float levelOfPower(double power);
/// The same for many. Returns the highest level.
float storeLevels(std::span<const double> powers, float* levels);

/// Pooled levels in dB. One thread fills the columns in order while others read those that are ready.
struct Tile {
    std::vector<double> columnEdges; ///< in samples, for a spectrogram
    std::vector<double> rowEdges;    ///< in bins, where bin b spans b to b + 1
    std::vector<double> frameCounts; ///< for each column
    std::unique_ptr<float[]> levels;
    std::atomic<int64_t> readyColumns = 0;

    Tile(std::vector<double> columnEdgeList, std::vector<double> rowEdgeList);

    int64_t columns() const { return std::ssize(columnEdges) - 1; }
    int64_t rows() const { return std::ssize(rowEdges) - 1; }
    std::span<float> column(int64_t index) const { return {levels.get() + index * rows(), size_t(rows())}; }
};

/// The cells from `first` up to, but without, `end`.
struct CellRange {
    int64_t first = 0;
    int64_t end = 0;

    bool empty() const { return end <= first; }
    bool operator==(const CellRange&) const = default;
};

/// For each pixel, the cells whose centres it holds, so that no cell in view is skipped or counted twice.
/// A pixel that holds none takes the cell under its own centre, if there is one.
std::vector<CellRange> cellsOfPixels(std::span<const double> cellEdges, std::span<const double> pixelEdges);

/// Joins some columns of a tile into `out`, which starts at `firstRow`.
void poolColumns(const Tile& tile, CellRange columns, int64_t firstRow, Pool pool, std::span<float> out);

/// Pools the levels of more frames into a column that has some, or gives them to one that is `fresh`.
void joinColumn(Tile& tile, int64_t column, bool fresh, std::span<const float> levels, double frames,
                Pool pool);

/// A tile for half as many columns, none of them ready.
std::unique_ptr<Tile> halfOf(const Tile& fine);
/// Fills the columns of a tile from halfOf() for which `fine` has become ready.
void catchUp(Tile& half, const Tile& fine, Pool pool);

} // namespace sidelobe
