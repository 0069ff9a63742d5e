#pragma once

// What the painters of several plots share.

#include "core/view/picture.h"

#include <qcustomplot.h>

namespace sidelobe::ui {

/// The margins of the stacked plots, which are fixed so that their axes line up.
inline constexpr int leftMargin = 70;
inline constexpr int rightMargin = 72;

inline constexpr int colorBarGap = 8;
inline constexpr int colorBarWidth = 10;

QRect colorBarBeside(const QCPAxisRect& axes);
void drawColorBar(QPainter& painter, const QCPAxisRect& axes, const std::string& colorMapName);

inline Interval rangeOf(const QCPAxis& axis) {
    return {axis.range().lower, axis.range().upper};
}

/// QCPAxis::coordToPixel, kept near the plot: Qt draws lines to far-off points slowly or not at all.
double pixelOf(const QCPAxis& axis, double value);

/// The pixels of the screen or the export that an area covers.
struct DeviceArea {
    QSize pixels;
    QRectF area; ///< the area, moved to their very edges, so that an image of that size is not resampled

    DeviceArea(const QPainter& painter, const QRect& wanted);
    double pixelWidth() const { return area.width() / pixels.width(); }
};

/// Colours a picture, into an image that is reused if it has the size.
void paintPicture(const Picture& picture, const Coloring& coloring, QImage& image);

/// A line that is about one logical pixel wide. NaN leaves a gap.
void drawThinLine(QPainter& painter, const QPolygonF& points, const QColor& color, bool smooth = true);

/// A short text on a coloured ground, with its top left corner here if that keeps it within `bounds`.
void drawTag(QPainter& painter, QPointF corner, const QString& text, const QColor& color,
             const QRect& bounds);

} // namespace sidelobe::ui
