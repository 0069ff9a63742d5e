#include "core/view/columns.h"

#include <algorithm>

namespace sidelobe {

std::vector<Stroke> strokesOf(std::span<const Interval> pixels, Interval range, Stroke rows, int thickness) {
    const double height = rows.last - rows.first + 1;
    const double rowsPerUnit = height / range.size();
    const auto rowOf = [&](double value) {
        return rows.first - 8 + int32_t(std::clamp((range.high - value) * rowsPerUnit + 8, 0.0, height + 16));
    };
    std::vector<Stroke> strokes(pixels.size());
    for (size_t pixel = 0; pixel < pixels.size(); ++pixel) {
        Interval values = pixels[pixel];
        if (std::isnan(values.low) || std::isnan(values.high))
            continue;
        if (pixel > 0 && !std::isnan(pixels[pixel - 1].low))
            values = {std::min(values.low, pixels[pixel - 1].high),
                      std::max(values.high, pixels[pixel - 1].low)};
        strokes[pixel] = {std::max(rowOf(values.high), rows.first),
                          std::min(rowOf(values.low) + thickness - 1, rows.last)};
    }
    return strokes;
}

void paintStrokes(std::span<const Stroke> strokes, uint32_t color, uint32_t* image) {
    Stroke rows{INT32_MAX, -1};
    for (const Stroke stroke : strokes)
        if (stroke.first <= stroke.last)
            rows = {std::min(rows.first, stroke.first), std::max(rows.last, stroke.last)};
    for (int32_t row = rows.first; row <= rows.last; ++row) {
        uint32_t* const line = image + size_t(row) * strokes.size();
        for (size_t column = 0; column < strokes.size(); ++column) {
            const uint32_t mask =
                -uint32_t(row >= strokes[column].first) & -uint32_t(row <= strokes[column].last);
            line[column] = (color & mask) | (line[column] & ~mask);
        }
    }
}

std::vector<Interval> levelsUnder(const Trace& trace, std::span<const double> pixelEdgesHz) {
    std::vector<Interval> pixels(pixelEdgesHz.size() - 1, {NAN, NAN});
    const std::vector<float>& levels = trace.levelsDb;
    if (levels.size() < 2)
        return pixels;
    const auto lastBin = double(levels.size() - 1);
    const auto between = [&](double bin) {
        const auto below = size_t(std::min(bin, lastBin - 1));
        return levels[below] + (levels[below + 1] - levels[below]) * float(bin - double(below));
    };
    double from = trace.axis.binAt(pixelEdgesHz[0]);
    for (size_t pixel = 0; pixel < pixels.size(); ++pixel) {
        const double to = trace.axis.binAt(pixelEdgesHz[pixel + 1]);
        if (to >= 0 && from <= lastBin) {
            const double first = std::max(from, 0.0);
            const double last = std::min(to, lastBin);
            float low = between(first);
            float high = low;
            for (auto bin = size_t(first) + 1; bin <= size_t(last); ++bin) {
                low = std::min(low, levels[bin]);
                high = std::max(high, levels[bin]);
            }
            pixels[pixel] = {low, high};
        }
        from = to;
    }
    return pixels;
}

void Crowd::add(std::span<const Stroke> strokes) {
    for (size_t column = 0; column < strokes.size(); ++column) {
        if (const Stroke stroke = strokes[column]; stroke.first <= stroke.last) {
            ++changes_[size_t(stroke.first) * width_ + column];
            --changes_[size_t(stroke.last + 1) * width_ + column];
        }
    }
}

void Crowd::paint(uint32_t color, uint32_t* image) const {
    // A trace on its own is the one that matters, so it is far from faint.
    std::array<uint32_t, 9> shades{};
    for (uint32_t count = 1; count < shades.size(); ++count) {
        const uint32_t alpha = 175 + 10 * count;
        for (const int shift : {0, 8, 16})
            shades[count] |= ((color >> shift & 255) * alpha / 255) << shift;
        shades[count] |= alpha << 24;
    }
    std::vector<int32_t> counts(width_);
    for (size_t row = 0; row < size_t(height_); ++row)
        for (size_t column = 0; column < counts.size(); ++column)
            image[row * width_ + column] =
                shades[std::min(counts[column] += changes_[row * width_ + column], 8)];
}

} // namespace sidelobe
