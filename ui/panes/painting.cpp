#include "ui/panes/painting.h"

#include "core/present/color_map.h"
#include "ui/theme.h"

#include <algorithm>

namespace sidelobe::ui {

QRect colorBarBeside(const QCPAxisRect& axes) {
    return {axes.right() + 1 + colorBarGap, axes.top(), colorBarWidth, axes.height()};
}

void drawColorBar(QPainter& painter, const QCPAxisRect& axes, const std::string& colorMapName) {
    const ColorMap& colors = colorMap(colorMapName);
    const QImage strip(reinterpret_cast<const uchar*>(colors.data()), 1, int(colors.size()),
                       QImage::Format_RGB32);
    painter.drawImage(colorBarBeside(axes), strip.mirrored());
}

double pixelOf(const QCPAxis& axis, double value) {
    constexpr double farPixels = 30000;
    return std::clamp(axis.coordToPixel(value), -farPixels, farPixels);
}

DeviceArea::DeviceArea(const QPainter& painter, const QRect& wanted) {
    if (painter.paintEngine()->type() != QPaintEngine::Raster) {
        // A PDF has no pixels of its own.
        pixels = (wanted.size() * 2).expandedTo({1, 1});
        area = wanted;
        return;
    }
    const QRect device = painter.deviceTransform().mapRect(QRectF(wanted)).toRect();
    pixels = device.size().expandedTo({1, 1});
    area = painter.deviceTransform().inverted().mapRect(QRectF(device));
}

void paintPicture(const Picture& picture, const Coloring& coloring, QImage& image) {
    const QSize size(int(picture.columns), int(picture.rows));
    const auto format =
        qAlpha(coloring.background) == 255 ? QImage::Format_RGB32 : QImage::Format_ARGB32_Premultiplied;
    if (image.size() != size || image.format() != format)
        image = QImage(size, format);
    if (!image.isNull())
        colorize(picture, coloring, reinterpret_cast<uint32_t*>(image.bits()));
}

void drawThinLine(QPainter& painter, const QPolygonF& points, const QColor& color, bool smooth) {
    // Qt is quick only with a pen of one device pixel, so a dense screen gets the line more than once.
    const bool raster = painter.paintEngine()->type() == QPaintEngine::Raster;
    const double scale = raster ? painter.deviceTransform().m11() : 1;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, smooth);
    painter.setPen(QPen(color, raster ? 0 : 0.6));
    for (int pass = 0; pass < std::max(1L, std::lround(scale)); ++pass) {
        for (qsizetype first = 0, end = 0; first < points.size(); first = ++end) {
            while (end < points.size() && !std::isnan(points[end].y()))
                ++end;
            if (end - first > 1)
                painter.drawPolyline(&points[first], int(end - first));
        }
        painter.translate(0.7 / scale, 0.7 / scale);
    }
    painter.restore();
}

void drawTag(QPainter& painter, QPointF corner, const QString& text, const QColor& color,
             const QRect& bounds) {
    QFont font = QApplication::font();
    font.setPixelSize(10);
    font.setWeight(QFont::DemiBold);
    const QFontMetrics metrics(font);
    const QString shown = metrics.elidedText(text.simplified(), Qt::ElideMiddle, 220);
    QRect box(corner.toPoint(), QSize(metrics.horizontalAdvance(shown) + 8, 14));
    box.moveTo(std::max(bounds.left(), std::min(box.left(), bounds.right() + 1 - box.width())),
               std::max(bounds.top(), std::min(box.top(), bounds.bottom() + 1 - box.height())));
    painter.fillRect(box, color);
    painter.setFont(font);
    painter.setPen(qGray(color.rgb()) > 135 ? darkTheme().canvas : lightTheme().canvas);
    painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine, shown);
}

} // namespace sidelobe::ui
