#include "ui/render/paint.h"

#include "ui/format.h"
#include "ui/theme.h"

#include <QApplication>
#include <QPaintEngine>
#include <QPainter>

namespace sidelobe::ui {
namespace {

QRectF rectOf(const drawing::Box& box) {
    return {box.left, box.top, box.width(), box.height()};
}

struct ShapePainter {
    QPainter& painter;
    const drawing::Palette& palette;

    QColor colorOf(drawing::Ink ink) const { return QColor::fromRgb(palette.colourOf(ink)); }

    void operator()(const drawing::Lines& lines) const {
        // Qt takes seconds to fill the outline of a long line that crosses itself, but is quick with its
        // pieces.
        constexpr size_t longLine = 100;
        const bool raster = painter.paintEngine()->type() == QPaintEngine::Raster;
        QPen pen(colorOf(lines.ink), lines.width, Qt::SolidLine, Qt::SquareCap, Qt::RoundJoin);
        if (lines.dashed) {
            pen.setCapStyle(Qt::FlatCap);
            pen.setDashPattern({5 / lines.width, 3 / lines.width});
        }
        painter.setPen(pen);
        painter.setRenderHint(QPainter::Antialiasing, !lines.crisp);
        for (const std::vector<drawing::Point>& run : lines.runs) {
            const bool inPieces = raster && !lines.dashed && run.size() > longLine;
            QPolygonF points;
            for (const drawing::Point& point : run)
                points.insert(points.size(), inPieces && &point != run.data() ? 2 : 1, {point.x, point.y});
            if (inPieces)
                painter.drawLines(points.constData(), int(run.size() - 1));
            else
                painter.drawPolyline(points);
        }
    }

    void operator()(const drawing::Dots& dots) const {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(dots.hollow ? QPen(colorOf(dots.ink), 1) : QPen(Qt::NoPen));
        painter.setBrush(dots.hollow ? QBrush() : QBrush(colorOf(dots.ink)));
        for (const auto [x, y] : dots.centres)
            painter.drawEllipse(QPointF(x, y), dots.radius, dots.radius);
    }

    void operator()(const drawing::Fill& fill) const {
        painter.fillRect(rectOf(fill.box), withAlpha(colorOf(fill.ink), qRound(255 * fill.opacity)));
    }

    void operator()(const drawing::Area& area) const {
        QPolygonF corners;
        for (const auto [x, y] : area.corners)
            corners.append({x, y});
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.setPen(Qt::NoPen);
        painter.setBrush(withAlpha(colorOf(area.ink), qRound(255 * area.opacity)));
        painter.drawPolygon(corners);
    }

    void operator()(const drawing::Label& label) const {
        QFont font = QGuiApplication::font();
        font.setPixelSize(label.font.size);
        font.setWeight(label.font.bold ? QFont::DemiBold : QFont::Normal);
        painter.setFont(font);
        painter.setPen(colorOf(label.ink));
        const QString text = toQString(label.text).replace('\n', ' ');
        const double before =
            QFontMetricsF(font, painter.device()).horizontalAdvance(text) * int(label.anchor) / 2;
        const QTransform level = painter.transform();
        painter.translate(label.at.x, label.at.y);
        if (label.upwards)
            painter.rotate(-90);
        painter.drawText(QPointF(-before, 0), text);
        painter.setTransform(level);
    }

    void operator()(const drawing::Raster& raster) const {
        const ColorMap colors = palette.rasterColours();
        QImage image(raster.columns, raster.rows, QImage::Format_RGB32);
        if (image.isNull())
            throw std::bad_alloc();
        std::ranges::transform(raster.cells, reinterpret_cast<QRgb*>(image.bits()),
                               [&](uint8_t cell) { return colors[cell]; });
        painter.setRenderHint(QPainter::Antialiasing, false);
        // JPEG, which a PDF has by default, would blur the cells.
        painter.setRenderHint(QPainter::LosslessImageRendering);
        painter.drawImage(rectOf(raster.box), image);
    }
};

} // namespace

drawing::Palette themePalette() {
    const Theme& colors = theme();
    const auto plain = [](const QColor& color) { return color.rgb() & 0xffffff; };
    drawing::Palette palette{plain(colors.canvas), plain(colors.grid), plain(colors.border),
                             plain(colors.text), plain(colors.faintText)};
    std::ranges::transform(colors.traces, palette.traces.begin(), plain);
    return palette;
}

void paintShapes(QPainter& painter, const drawing::Shapes& shapes, const drawing::Palette& palette) {
    painter.save();
    for (const drawing::Shape& shape : shapes)
        std::visit(ShapePainter{painter, palette}, shape);
    painter.restore();
}

} // namespace sidelobe::ui
