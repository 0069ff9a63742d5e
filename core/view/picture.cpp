#include "core/view/picture.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sidelobe {
namespace {

/// How the rows of one tile fall on the rows of the picture.
struct RowMap {
    CellRange pixels;           ///< those that the tile reaches
    CellRange cells;            ///< the rows under them
    std::vector<int32_t> first; ///< for each of those pixels, counted from cells.first
    std::vector<int32_t> last;
};

RowMap mapRows(const Tile& tile, const Viewport& viewport) {
    const std::vector<CellRange> ranges = cellsOfPixels(tile.rowEdges, viewport.rowEdges);
    RowMap map;
    for (int64_t pixel = 0; pixel < std::ssize(ranges); ++pixel) {
        if (ranges[pixel].empty())
            continue;
        if (map.first.empty()) {
            map.pixels.first = pixel;
            map.cells.first = ranges[pixel].first;
        }
        map.pixels.end = pixel + 1;
        map.cells.end = ranges[pixel].end;
        map.first.push_back(int32_t(ranges[pixel].first - map.cells.first));
        map.last.push_back(int32_t(ranges[pixel].end - 1 - map.cells.first));
    }
    return map;
}

void poolRowsByMax(const float* cells, const RowMap& map, std::span<float> out) {
    for (size_t pixel = 0; pixel < out.size(); ++pixel) {
        const int32_t first = map.first[pixel];
        const int32_t last = map.last[pixel];
        // Up to three rows, which is the usual case, take no branch.
        float highest = std::max({cells[first], cells[(first + last) / 2], cells[last]});
        if (last - first > 2)
            highest = *std::max_element(cells + first, cells + last + 1);
        out[pixel] = highest;
    }
}

void poolRowsByMean(const float* cells, const double* edges, const RowMap& map, std::span<float> out) {
    for (size_t pixel = 0; pixel < out.size(); ++pixel) {
        const int32_t first = map.first[pixel];
        const int32_t last = map.last[pixel];
        out[pixel] = cells[first];
        if (first == last || cells[first] == noLevel)
            continue;
        double sum = 0;
        for (int32_t row = first; row <= last; ++row)
            sum += (edges[row + 1] - edges[row]) * std::exp2(cells[row] * (std::log2(10.0) / 10));
        out[pixel] = levelOfPower(sum / (edges[last + 1] - edges[first]));
    }
}

/// Draws a tile into the pixels that are still empty. `filled` holds the rows of each column that are not.
void drawBehind(const Tile& tile, const Viewport& viewport, Pool pool, std::vector<CellRange>& filled,
                Picture& picture) {
    const RowMap map = mapRows(tile, viewport);
    if (map.pixels.empty())
        return;
    const int64_t ready = tile.readyColumns;
    const std::vector<CellRange> columns = cellsOfPixels(tile.columnEdges, viewport.columnEdges);
    std::vector<float> cells(map.cells.end - map.cells.first);
    std::vector<float> pixels(map.first.size());
    CellRange pooled;
    for (int64_t column = 0; column < picture.columns; ++column) {
        CellRange& done = filled[column];
        const bool hidden = done.first <= map.pixels.first && done.end >= map.pixels.end;
        if (hidden || columns[column].empty() || columns[column].end > ready)
            continue;
        if (columns[column] != pooled) {
            pooled = columns[column];
            poolColumns(tile, pooled, map.cells.first, pool, cells);
            if (pool == Pool::Max)
                poolRowsByMax(cells.data(), map, pixels);
            else
                poolRowsByMean(cells.data(), &tile.rowEdges[map.cells.first], map, pixels);
        }
        float* const out = &picture.levels[column * picture.rows + map.pixels.first];
        if (done.empty())
            std::ranges::copy(pixels, out);
        else
            std::ranges::transform(pixels, std::span(out, pixels.size()), out, [](float behind, float front) {
                return front == noLevel ? behind : front;
            });
        done = map.pixels;
    }
}

} // namespace

void compose(std::span<const Tile* const> tiles, const Viewport& viewport, Pool pool, Picture& picture) {
    picture.columns = viewport.columns();
    picture.rows = viewport.rows();
    picture.levels.assign(picture.columns * picture.rows, noLevel);
    if (picture.levels.empty())
        return;
    std::vector<CellRange> filled(picture.columns);
    for (const Tile* tile : tiles)
        drawBehind(*tile, viewport, pool, filled, picture);
}

void colorize(const Picture& picture, const Coloring& coloring, uint32_t* image) {
    std::array<uint32_t, 257> colors{coloring.background};
    std::ranges::copy(coloring.colors, colors.begin() + 1);
    const auto low = float(coloring.rangeDb.low);
    const auto stepsPerDb = float(256 / coloring.rangeDb.size());
    const int64_t rows = picture.rows;

    // The image lies by rows and the picture by columns, so a strip of columns is turned at a time, in cache.
    constexpr int64_t stripColumns = 32;
    std::vector<int32_t> indices(stripColumns * rows);
    for (int64_t left = 0; left < picture.columns; left += stripColumns) {
        const int64_t width = std::min(stripColumns, picture.columns - left);
        const float* const levels = &picture.levels[left * rows];
        for (int64_t cell = 0; cell < width * rows; ++cell) {
            const float step = std::min(std::max((levels[cell] - low) * stepsPerDb, 0.0F), 255.0F);
            indices[cell] = int32_t(step) + int32_t(levels[cell] != noLevel);
        }
        for (int64_t row = 0; row < rows; ++row) {
            uint32_t* const line = image + (rows - 1 - row) * picture.columns + left;
            for (int64_t column = 0; column < width; ++column)
                line[column] = colors[indices[column * rows + row]];
        }
    }
}

} // namespace sidelobe
