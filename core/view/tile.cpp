#include "core/view/tile.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace sidelobe {
namespace {

constexpr double decibelsPerOctave = 10 * std::numbers::ln2 / std::numbers::ln10;

void raiseTo(const float* __restrict levels, float* __restrict highest, size_t count) {
    for (size_t index = 0; index < count; ++index)
        highest[index] = std::max(highest[index], levels[index]);
}

/// The library's logarithm would take as long as the FFTs of a picture. This one can be vectorised, and is as
/// exact as a float.
[[gnu::always_inline]] inline float quickLevelOf(double power) {
    using Limits = std::numeric_limits<double>;
    const double floored = power > Limits::min() ? power : Limits::min();
    const auto bits = std::bit_cast<uint64_t>(floored < Limits::max() ? floored : Limits::max());
    // The power is 2^octaves times a rest from the root of 1/2 to the root of 2.
    constexpr auto leastRest = std::bit_cast<uint64_t>(std::numbers::sqrt2 / 2);
    const uint64_t above = bits - leastRest;
    const int32_t octaves = int32_t(above >> 32) >> 20;
    const auto excess = float(std::bit_cast<double>((above & ((uint64_t(1) << 52) - 1)) + leastRest) - 1);
    // The logarithm of the rest is twice the inverse hyperbolic tangent of this.
    const float ratio = excess / (excess + 2);
    const float square = ratio * ratio;
    const float series = ratio * (1 + square * (1.0F / 3 + square * (1.0F / 5 + square * (1.0F / 7))));
    const double level = decibelsPerOctave * octaves + double(float(20 / std::numbers::ln10) * series);
    return float(std::isnan(power) ? double(noLevel) : level);
}

} // namespace

float levelOfPower(double power) {
    return quickLevelOf(power);
}

float storeLevels(std::span<const double> powers, float* __restrict levels) {
    constexpr size_t step = 64;
    std::array<float, step> highest;
    highest.fill(noLevel);
    for (size_t first = 0; first < powers.size(); first += step) {
        const size_t count = std::min(step, powers.size() - first);
        for (size_t at = first; at < first + count; ++at)
            levels[at] = quickLevelOf(powers[at]);
        raiseTo(levels + first, highest.data(), count);
    }
    return std::ranges::max(highest);
}

Tile::Tile(std::vector<double> columnEdgeList, std::vector<double> rowEdgeList)
    : columnEdges(std::move(columnEdgeList)), rowEdges(std::move(rowEdgeList)), frameCounts(columns()),
      levels(std::make_unique_for_overwrite<float[]>(columns() * rows())) {}

std::vector<CellRange> cellsOfPixels(std::span<const double> cellEdges, std::span<const double> pixelEdges) {
    const int64_t cells = std::ssize(cellEdges) - 1;
    const auto cellAt = [&](double position) {
        return std::ranges::upper_bound(cellEdges, position) - cellEdges.begin() - 1;
    };
    const auto firstCenteredFrom = [&](double position) -> int64_t {
        const int64_t cell = cellAt(position);
        if (cell < 0 || cell >= cells)
            return std::max<int64_t>(cell, 0);
        return std::midpoint(cellEdges[cell], cellEdges[cell + 1]) < position ? cell + 1 : cell;
    };

    std::vector<CellRange> ranges(pixelEdges.size() - 1);
    int64_t first = firstCenteredFrom(pixelEdges[0]);
    for (size_t pixel = 0; pixel < ranges.size(); ++pixel) {
        const int64_t end = firstCenteredFrom(pixelEdges[pixel + 1]);
        if (end > first)
            ranges[pixel] = {first, end};
        else if (const int64_t under = cellAt(std::midpoint(pixelEdges[pixel], pixelEdges[pixel + 1]));
                 under >= 0 && under < cells)
            ranges[pixel] = {under, under + 1};
        first = end;
    }
    return ranges;
}

void poolColumns(const Tile& tile, CellRange columns, int64_t firstRow, Pool pool, std::span<float> out) {
    const auto rowsOf = [&](int64_t column) { return tile.column(column).data() + firstRow; };
    if (pool == Pool::Max || columns.end == columns.first + 1) {
        std::copy_n(rowsOf(columns.first), out.size(), out.begin());
        for (int64_t column = columns.first + 1; column < columns.end; ++column)
            raiseTo(rowsOf(column), out.data(), out.size());
        return;
    }
    const double frames =
        std::reduce(tile.frameCounts.begin() + columns.first, tile.frameCounts.begin() + columns.end);
    for (size_t row = 0; row < out.size(); ++row) {
        double sum = 0;
        for (int64_t column = columns.first; column < columns.end; ++column)
            sum += tile.frameCounts[column] * std::exp2(rowsOf(column)[row] * (1 / decibelsPerOctave));
        out[row] = levelOfPower(sum / frames);
    }
}

void joinColumn(Tile& tile, int64_t column, bool fresh, std::span<const float> levels, double frames,
                Pool pool) {
    const std::span<float> own = tile.column(column);
    const double before = fresh ? 0 : tile.frameCounts[column];
    tile.frameCounts[column] = before + frames;
    if (before == 0) {
        std::ranges::copy(levels, own.begin());
    } else if (pool == Pool::Max) {
        raiseTo(levels.data(), own.data(), own.size());
    } else {
        const auto powerOf = [](float level) { return std::exp2(level * (1 / decibelsPerOctave)); };
        for (size_t row = 0; row < own.size(); ++row)
            own[row] = levelOfPower((before * powerOf(own[row]) + frames * powerOf(levels[row])) /
                                    (before + frames));
    }
}

std::unique_ptr<Tile> halfOf(const Tile& fine) {
    std::vector<double> edges;
    for (int64_t column = 0; column < fine.columns(); column += 2)
        edges.push_back(fine.columnEdges[column]);
    edges.push_back(fine.columnEdges.back());
    return std::make_unique<Tile>(std::move(edges), fine.rowEdges);
}

void catchUp(Tile& half, const Tile& fine, Pool pool) {
    const int64_t ready = fine.readyColumns == fine.columns() ? half.columns() : fine.readyColumns / 2;
    for (int64_t column = half.readyColumns; column < ready; ++column) {
        const CellRange pair{2 * column, std::min(2 * column + 2, fine.columns())};
        poolColumns(fine, pair, 0, pool, half.column(column));
        half.frameCounts[column] =
            std::reduce(fine.frameCounts.begin() + pair.first, fine.frameCounts.begin() + pair.end);
    }
    half.readyColumns = ready;
}

} // namespace sidelobe
