#pragma once

// Draws what has one upright stroke in each column of pixels, far quicker than a painter would.

#include "core/view/trace.h"

namespace sidelobe {

/// The rows of one column, counted from the top. It is empty if `last` is less than `first`.
struct Stroke {
    int32_t first = 0;
    int32_t last = -1;
};

/// For the values under each pixel, on an axis that shows `range` over these rows. Each reaches to its
/// neighbour, so that a steep edge has no gap, and is `thickness` rows long at least.
std::vector<Stroke> strokesOf(std::span<const Interval> pixels, Interval range, Stroke rows, int thickness);

/// Sets the pixels of an image that is as wide as there are strokes.
void paintStrokes(std::span<const Stroke> strokes, uint32_t color, uint32_t* image);

/// The least and the greatest level under each pixel, on lines from bin to bin. NaN where there is none.
std::vector<Interval> levelsUnder(const Trace& trace, std::span<const double> pixelEdgesHz);

/// Any number of traces in one colour, which is the stronger the more of them cross a pixel.
class Crowd {
public:
    Crowd(int width, int height) : width_(width), height_(height), changes_(size_t(width) * (height + 1)) {}

    void add(std::span<const Stroke> strokes);
    /// Writes every pixel, with premultiplied alpha.
    void paint(uint32_t color, uint32_t* image) const;

private:
    int width_;
    int height_;
    std::vector<int32_t> changes_; ///< of the count, from the row above
};

} // namespace sidelobe
