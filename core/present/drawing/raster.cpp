#include "core/present/drawing/parts.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::drawing {
namespace {

struct CellRange {
    int64_t first = 0;
    int64_t end = 0;
};

/// For each pixel along an axis, the cells whose centres lie in it, or else the one at its own centre. Cells
/// that are larger than pixels and fill the axis evenly stand for themselves.
std::vector<CellRange> cellsUnderPixels(const AxisMap& axis, Interval edges, int64_t cells, double density) {
    int64_t pixels = std::max<int64_t>(1, int64_t(std::abs(axis.highPixel - axis.lowPixel) * density));
    if (!axis.logarithmic &&
        std::abs(axis.range.low - edges.low) + std::abs(axis.range.high - edges.high) < 1e-4 * edges.size())
        pixels = std::min(pixels, cells);
    const auto cellAt = [&](double pixel) {
        const double value = pointAt(axis.range, pixel / double(pixels), axis.logarithmic);
        return (value - edges.low) / edges.size() * double(cells);
    };
    const auto within = [&](double cell) { return cell > 0 ? int64_t(std::min(cell, double(cells))) : 0; };
    std::vector<CellRange> ranges(pixels);
    for (int64_t pixel = 0; pixel < pixels; ++pixel) {
        const auto start = double(pixel);
        ranges[pixel] = {within(cellAt(start) + 0.5), within(cellAt(start + 1) + 0.5)};
        if (const double centre = cellAt(start + 0.5); ranges[pixel].first == ranges[pixel].end)
            ranges[pixel] = {within(centre), within(centre + 1)};
    }
    return ranges;
}

uint8_t indexOf(double fraction) {
    return std::isnan(fraction) ? 0 : uint8_t(1.5 + 254 * std::clamp(fraction, 0.0, 1.0));
}

} // namespace

Raster rasterOf(const PlotImage& image, const PaneMap& map, Interval colours, double density) {
    const auto columns = cellsUnderPixels(map.x, {image.left, image.right}, image.columns, density);
    const auto rows = cellsUnderPixels(map.y, {image.bottom, image.top}, image.rows, density);
    const AxisMap scale{colours, image.colourBar.logarithmic};
    Raster raster{map.area(), int(columns.size()), int(rows.size()),
                  std::vector<uint8_t>(columns.size() * rows.size())};
    for (size_t x = 0; x < columns.size(); ++x) {
        for (size_t y = 0; y < rows.size(); ++y) {
            double greatest = NAN;
            for (int64_t column = columns[x].first; column < columns[x].end; ++column)
                for (int64_t row = rows[y].first; row < rows[y].end; ++row)
                    if (const double value = image.values[column * image.rows + row];
                        value > greatest || std::isnan(greatest))
                        greatest = value;
            raster.cells[(rows.size() - 1 - y) * columns.size() + x] = indexOf(scale.fraction(greatest));
        }
    }
    return raster;
}

Raster colourBarIn(const Box& box) {
    Raster bar{box, 1, std::clamp(int(box.height()), 2, 255)};
    for (int row = 0; row < bar.rows; ++row)
        bar.cells.push_back(indexOf(1 - double(row) / (bar.rows - 1)));
    return bar;
}

} // namespace sidelobe::drawing
