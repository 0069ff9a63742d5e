#pragma once

// What a figure becomes once it is laid out: shapes that a painter draws in order, with nothing to clip and
// nothing to decide. Places are in logical pixels, from the top left.

#include "core/base/interval.h"

#include <cstdint>
#include <string>
#include <variant>

namespace sidelobe::drawing {

struct Point {
    double x = 0;
    double y = 0;
};

struct Box {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    double width() const { return right - left; }
    double height() const { return bottom - top; }
    bool contains(Point point) const {
        return point.x >= left && point.x <= right && point.y >= top && point.y <= bottom;
    }
    bool overlaps(const Box& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
};

/// A colour by its role, to which a Palette gives a value. The traces' colours follow the last.
enum class Ink { Canvas, Grid, Frame, Text, FaintText, FirstTrace };

inline constexpr int traceInks = 16;

/// A negative colour is the grey of a crowd.
inline Ink traceInk(int colour) {
    return colour < 0 ? Ink::FaintText : Ink(int(Ink::FirstTrace) + colour % traceInks);
}

struct Lines {
    std::vector<std::vector<Point>> runs; ///< each of two points or more
    Ink ink = Ink::Text;
    double width = 1;
    bool dashed = false;
    bool crisp = false; ///< they are level or upright, and keep to whole pixels
};

struct Dots {
    std::vector<Point> centres;
    Ink ink = Ink::Text;
    double radius = 2;
    bool hollow = false;
};

struct Fill {
    Box box;
    Ink ink = Ink::Canvas;
    double opacity = 1;
};

/// A filled outline.
struct Area {
    std::vector<Point> corners;
    Ink ink = Ink::Text;
    double opacity = 1;
};

enum class Anchor { Start, Middle, End };

struct Font {
    int size = 11;
    bool bold = false;
};

/// One line of UTF-8.
struct Label {
    std::string text;
    Point at; ///< on its baseline
    Anchor anchor = Anchor::Start;
    Ink ink = Ink::FaintText;
    Font font;
    bool upwards = false;
};

/// Equal cells that fill a box, and are no smaller than the device's pixels.
struct Raster {
    Box box;
    int columns = 0;
    int rows = 0;
    std::vector<uint8_t> cells; ///< as [row][column] from the top; indices into Palette::rasterColours()
};

using Shape = std::variant<Lines, Dots, Fill, Area, Label, Raster>;
using Shapes = std::vector<Shape>;

/// Between the values of an axis and pixels.
struct AxisMap {
    Interval range;
    bool logarithmic = false;
    double lowPixel = 0;
    double highPixel = 1;

    /// 0 at the low end and 1 at the high end. It is −∞ for what lies below every logarithm.
    double fraction(double value) const;
    double pixel(double value) const { return lowPixel + fraction(value) * (highPixel - lowPixel); }
    /// What is off the scale lies on its end.
    double clampedPixel(double value) const;
    double value(double pixel) const;
};

struct PaneMap {
    AxisMap x;
    AxisMap y;

    Box area() const { return {x.lowPixel, y.highPixel, x.highPixel, y.lowPixel}; }
};

struct Drawing {
    double width = 0;
    double height = 0;
    Shapes shapes;
    std::vector<PaneMap> panes;
};

} // namespace sidelobe::drawing
