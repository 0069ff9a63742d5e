#pragma once

#include "core/base/interval.h"
#include "core/view/tile.h"

namespace sidelobe {

/// The edges of a view's pixels, ascending, in the units of a tile's edges.
struct Viewport {
    std::vector<double> columnEdges;
    std::vector<double> rowEdges;

    int64_t columns() const { return std::max<int64_t>(0, std::ssize(columnEdges) - 1); }
    int64_t rows() const { return std::max<int64_t>(0, std::ssize(rowEdges) - 1); }
    bool operator==(const Viewport&) const = default;
};

/// A level in dB for each pixel, or noLevel.
struct Picture {
    int64_t columns = 0;
    int64_t rows = 0;
    std::vector<float> levels; ///< as [column][row]

    float at(int64_t column, int64_t row) const { return levels[column * rows + row]; }
};

/// Gives each pixel the pooled cells under it, from the first of the tiles that has them ready.
void compose(std::span<const Tile* const> tiles, const Viewport& viewport, Pool pool, Picture& picture);

struct Coloring {
    std::span<const uint32_t, 256> colors; ///< in even steps over `rangeDb`
    Interval rangeDb;
    uint32_t background = 0; ///< for noLevel
};

/// Writes an image of picture.columns by picture.rows pixels, with the last row at the top.
void colorize(const Picture& picture, const Coloring& coloring, uint32_t* image);

} // namespace sidelobe
