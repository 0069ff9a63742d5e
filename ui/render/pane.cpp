#include "ui/render/pane.h"

#include "ui/format.h"
#include "ui/panes/color_map.h"
#include "ui/panes/plot.h"
#include "ui/panes/si_ticker.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::ui {
namespace {

constexpr int leftMargin = 92;
/// How many stretches of a trace are drawn: in a picture, and in a plot that can be zoomed.
constexpr size_t pixelPoints = 2000;
constexpr size_t zoomablePoints = 100000;
constexpr int barGap = 10;
constexpr int barWidth = 12;
/// The most decibels that the colours span.
constexpr double colourSpan = 140;

bool isDrawable(double value, const PlotAxis& axis) {
    return std::isfinite(value) && (!axis.logarithmic || value > 0);
}

/// From the value that `lowShare` of them lie under, to the greatest.
QCPRange rangeOf(std::vector<double> values, const PlotAxis& axis, double lowShare) {
    std::erase_if(values, [&](double value) { return !isDrawable(value, axis); });
    if (values.empty())
        return axis.logarithmic ? QCPRange(1, 10) : QCPRange(-1, 1);
    const auto low = values.begin() + ptrdiff_t(lowShare * double(values.size()));
    std::ranges::nth_element(values, low);
    const double high = *std::max_element(low, values.end());
    if (*low < high)
        return {*low, high};
    return axis.logarithmic ? QCPRange(high / 2, high * 2) : QCPRange(high - 1, high + 1);
}

QCPRange widened(const QCPRange& range, const PlotAxis& axis, double below, double above) {
    if (!axis.logarithmic)
        return {range.lower - below * range.size(), range.upper + above * range.size()};
    const double ratio = range.upper / range.lower;
    return {range.lower / std::pow(ratio, below), range.upper * std::pow(ratio, above)};
}

void setUp(Plot& plot, QCPAxis* axis, const PlotAxis& description, const QCPRange& range) {
    axis->setScaleType(description.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis->setRange(range);
    plot.setQuantity(axis, toQString(description.label), toQString(description.unit));
    // A ticker that has not seen its range steps by 1, which is billions of ticks on a wide axis.
    axis->ticker().staticCast<SiTicker>()->fit(*axis);
}

/// The indices of the least and the greatest value under each pixel or so, in order, and of each gap's start.
std::vector<size_t> extremesOf(const std::vector<double>& values, size_t pixels) {
    const size_t step = values.size() / pixels + 1;
    const auto isGap = [](double value) { return std::isnan(value); };
    std::vector<size_t> indices;
    for (auto first = values.begin(); first != values.end();) {
        if (isGap(*first)) {
            indices.push_back(size_t(first - values.begin()));
            first = std::find_if_not(first, values.end(), isGap);
            continue;
        }
        const auto end = std::find_if(first, first + std::min(ptrdiff_t(step), values.end() - first), isGap);
        const auto [least, greatest] = std::minmax_element(std::exchange(first, end), end);
        indices.push_back(size_t(std::min(least, greatest) - values.begin()));
        if (least != greatest)
            indices.push_back(size_t(std::max(least, greatest) - values.begin()));
    }
    return indices;
}

void addTrace(Plot& plot, const PlotTrace& trace, const PlotAxis& yAxis) {
    const QCPRange range = plot.yAxis->range();
    QVector<QCPGraphData> points;
    for (const size_t at : extremesOf(trace.y, plot.interactions() ? zoomablePoints : pixelPoints)) {
        const double y = trace.y[at];
        const double offScale = y > 0 ? range.upper : range.lower;
        points.append({trace.x[at], isDrawable(y, yAxis) || std::isnan(y) ? y : offScale});
    }
    QCPGraph* graph = plot.addGraph();
    graph->data()->set(points, true);
    // QCustomPlot's own thinning draws teeth into falling slopes.
    graph->setAdaptiveSampling(points.size() > 4 * qsizetype(pixelPoints));
    graph->setName(toQString(trace.name));
    const QColor color = theme().trace(size_t(trace.colour));
    graph->setPen(QPen(color, trace.points ? 1.4 : 0.8, trace.dashed ? Qt::DashLine : Qt::SolidLine));
    if (trace.points)
        graph->setScatterStyle({QCPScatterStyle::ssDisc, color, 4});
}

/// Names every graph above the data, on as many lines as that takes.
void addLegend(Plot& plot, int width) {
    constexpr int lineHeight = 15;
    constexpr int sampleWidth = 22;
    const QFont font = plot.xAxis->tickLabelFont();
    QList<QPoint> places;
    QPoint next(leftMargin, lineHeight);
    for (int index = 0; index < plot.graphCount(); ++index) {
        const int entryWidth =
            sampleWidth + QFontMetrics(font).horizontalAdvance(plot.graph(index)->name()) + 16;
        if (next.x() > leftMargin && next.x() + entryWidth > width)
            next = {leftMargin, next.y() + lineHeight};
        places.append(next);
        next.rx() += entryWidth;
    }
    QMargins margins = plot.axisRect()->minimumMargins();
    margins.setTop(next.y() + 9);
    plot.axisRect()->setMinimumMargins(margins);

    const auto paint = [&plot, places, font](QCPPainter& painter) {
        painter.setFont(font);
        for (int index = 0; index < places.size(); ++index) {
            QPen pen = plot.graph(index)->pen();
            pen.setWidthF(1.6);
            painter.setPen(pen);
            painter.drawLine(places[index] + QPoint(0, -4), places[index] + QPoint(sampleWidth - 5, -4));
            painter.setPen(theme().faintText);
            painter.drawText(places[index] + QPoint(sampleWidth, 0), plot.graph(index)->name());
        }
    };
    plot.addPainter("axes", paint, false);
}

void addTraces(Plot& plot, const PlotPane& pane, int width) {
    std::vector<double> xs;
    std::vector<double> ys;
    for (const PlotTrace& trace : pane.traces) {
        if (!trace.x.empty())
            xs.insert(xs.end(), {trace.x.front(), trace.x.back()});
        ys.insert(ys.end(), trace.y.begin(), trace.y.end());
    }
    const bool sparse = std::ranges::any_of(pane.traces, &PlotTrace::points);
    const double xRoom = sparse ? 0.02 : 0;
    // A few bins of a spectrum fall into nulls, and would waste most of the height.
    const double lowShare = pane.y.unit.starts_with("dB") && pane.y.unit != "dB" ? 0.002 : 0;
    setUp(plot, plot.xAxis, pane.x, widened(rangeOf(xs, pane.x, 0), pane.x, xRoom, xRoom));
    setUp(
        plot, plot.yAxis, pane.y,
        widened(rangeOf(std::move(ys), pane.y, lowShare), pane.y, 0.06, pane.markers.empty() ? 0.06 : 0.16));

    for (const PlotTrace& trace : pane.traces)
        addTrace(plot, trace, pane.y);
    if (pane.traces.size() > 1 || sparse)
        addLegend(plot, width);
}

/// A label goes above its marker or beside it, wherever it covers no earlier one.
void drawMarkers(QCPPainter& painter, const Plot& plot, const std::vector<PlotMarker>& markers) {
    const QRectF bounds = plot.axisRect()->rect();
    painter.setAntialiasing(true);
    painter.setFont(plot.xAxis->tickLabelFont());
    QList<QRectF> taken;
    for (const PlotMarker& marker : markers) {
        const QPointF point(plot.xAxis->coordToPixel(marker.x), plot.yAxis->coordToPixel(marker.y));
        if (!plot.xAxis->range().contains(marker.x))
            continue;
        painter.setPen(QPen(theme().text, 1));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(point, 3, 3);
        const QString label = toQString(marker.label);
        const QSizeF size = QFontMetricsF(painter.font()).size(0, label) + QSizeF(4, 0);
        for (const double shift : {-0.5, 0.05, -1.05}) {
            QRectF box(point + QPointF(shift * size.width(), -size.height() - 5), size);
            box.moveLeft(std::max(bounds.left() + 2, std::min(box.left(), bounds.right() - size.width())));
            if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
                continue;
            painter.fillRect(box, withAlpha(theme().canvas, 200));
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, label);
            taken.append(box);
            break;
        }
    }
}

/// The cells under a pixel. Where there are fewer cells than pixels, that is the one at its centre.
std::pair<int64_t, int64_t> cellsUnder(int pixel, int pixels, int64_t cells) {
    const int64_t first = cells < pixels ? (2 * pixel + 1) * cells / (2 * pixels) : pixel * cells / pixels;
    return {first, std::max(first + 1, cells < pixels ? 0 : (pixel + 1) * cells / pixels)};
}

/// Each pixel shows the greatest cell under it, so that no burst or line is lost.
QImage pooledImage(const PlotImage& image, QSize size, const QCPRange& levels) {
    const ColorMap& colors = colorMap(colorMapNames().front());
    QImage pixels(size, QImage::Format_RGB32);
    for (int x = 0; x < size.width(); ++x) {
        const auto [firstColumn, endColumn] = cellsUnder(x, size.width(), image.columns);
        for (int y = 0; y < size.height(); ++y) {
            const auto [firstRow, endRow] = cellsUnder(y, size.height(), image.rows);
            double level = qQNaN();
            for (int64_t column = firstColumn; column < endColumn; ++column)
                for (int64_t row = firstRow; row < endRow; ++row)
                    level = std::fmax(level, image.values[column * image.rows + row]);
            const double share = std::clamp((level - levels.lower) / levels.size(), 0.0, 1.0);
            pixels.setPixel(x, size.height() - 1 - y,
                            std::isnan(level) ? theme().border.rgb() : colors[std::lround(share * 255)]);
        }
    }
    return pixels;
}

void addImage(Plot& plot, const PlotPane& pane, double density) {
    const PlotImage& image = *pane.image;
    QCPRange levels = rangeOf(image.values, image.colourBar, 0.2);
    levels.lower = std::max(levels.lower, levels.upper - colourSpan);
    setUp(plot, plot.xAxis, pane.x, {image.left, image.right});
    setUp(plot, plot.yAxis, pane.y, {image.bottom, image.top});
    setUp(plot, plot.yAxis2, image.colourBar, levels);
    plot.yAxis2->setVisible(true);
    plot.yAxis2->setOffset(barGap + barWidth);

    const auto paint = [&plot, &image, levels, density](QCPPainter& painter) {
        const QRect area = plot.axisRect()->rect();
        painter.drawImage(area, pooledImage(image, area.size() * density, levels));
        const ColorMap& colors = colorMap(colorMapNames().front());
        QImage bar(1, int(colors.size()), QImage::Format_RGB32);
        for (int y = 0; y < bar.height(); ++y)
            bar.setPixel(0, y, colors[colors.size() - 1 - y]);
        painter.drawImage(QRect(area.right() + barGap, area.top(), barWidth, area.height()), bar);
    };
    plot.addPainter("main", paint, false);
}

} // namespace

Plot* makePanePlot(const PlotPane& pane, int width) {
    auto* plot = new Plot;
    plot->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    plot->axisRect()->setRangeDrag(Qt::Horizontal);
    plot->axisRect()->setRangeZoom(Qt::Horizontal);
    addTraces(*plot, pane, width);
    plot->addPainter("main", [plot, markers = pane.markers](QCPPainter& painter) {
        drawMarkers(painter, *plot, markers);
    });
    QObject::connect(plot, &Plot::mouseDoubleClick, plot, [plot, whole = plot->xAxis->range()] {
        plot->xAxis->setRange(whole);
        plot->replotSoon();
    });
    return plot;
}

void drawPane(QCPPainter& painter, const PlotPane& pane, const QRect& area, double density) {
    Plot plot;
    // One margin for all, so that panes above one another share their x axis.
    QMargins margins = plot.axisRect()->minimumMargins();
    margins.setLeft(leftMargin);
    plot.axisRect()->setMinimumMargins(margins);
    plot.setPlottingHint(QCP::phFastPolylines, false);
    if (pane.image)
        addImage(plot, pane, density);
    else
        addTraces(plot, pane, area.width());
    plot.addPainter("axes", [&](QCPPainter& onPlot) { drawMarkers(onPlot, plot, pane.markers); });

    painter.save();
    painter.translate(area.topLeft());
    plot.toPainter(&painter, area.width(), area.height());
    painter.restore();
}

} // namespace sidelobe::ui
