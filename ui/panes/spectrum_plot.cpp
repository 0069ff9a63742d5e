#include "ui/panes/spectrum_plot.h"

#include "core/present/color_map.h"
#include "ui/format.h"
#include "ui/session/spectrum_model.h"
#include "ui/tools/marker_commands.h"

namespace sidelobe::ui {
namespace {

constexpr double snapPixels = 10;

/// The shares of frames at the ends of the persistence view's colours. The dark end is a single frame.
Interval persistenceRangeDb(int64_t frames) {
    return {std::min(-15.0, -10 * std::log10(double(frames))) - 5, -8};
}

QColor colorOf(const ShownTrace& shown) {
    return shown.color < 0 ? theme().faintText : theme().trace(shown.color);
}

/// Round levels that hold the traces, with room for the markers' labels.
Interval fitted(const Traces& traces, bool persistence) {
    if (!traces.extentDb)
        return {-120, 0};
    const Interval extent{traces.extentDb->low - (persistence ? 20 : 0), traces.extentDb->high};
    const double step = extent.size() > 25 ? 10 : extent.size() > 5 ? 2 : 0.5;
    return {step * std::floor((extent.low - 0.02 * extent.size()) / step - 0.01),
            step * std::ceil((extent.high + 0.1 * extent.size()) / step + 0.01)};
}

} // namespace

SpectrumPlot::SpectrumPlot(Session& session)
    : NavigablePlot(session, Dimension::Frequency, Dimension::Level), traces_(session.spectra().traces()) {
    setObjectName("spectrum");
    setAccessibleName("Spectrum");
    addPainter("main", [this](QPainter& painter) {
        drawPersistence(painter);
        drawTraces(painter);
    });
    addPainter("overlay", [this](QPainter& painter) { drawMarkers(painter); });
    connect(&session.spectra(), &SpectrumModel::changed, this, &NavigablePlot::redraw);
}

Interval SpectrumPlot::prepare() {
    traces_ = session().spectra().traces();
    markers_ = traces_->difference ? std::vector<Marker>() : markersOf(*traces_, session().workspace());
    setQuantity(yAxis, traces_->difference ? "Difference" : "Level",
                traces_->difference ? "dB" : toQString(traces_->reference.unit));
    setCaptions(legend(), facts());
    return fitted(*traces_, session().display().persistence && !traces_->difference);
}

QList<Caption> SpectrumPlot::legend() const {
    QList<Caption> captions{
        {session().workspace().selectionSeconds ? "Spectrum of the selection" : "Spectrum",
         Caption::Style::Title}};
    if (!traces_->problem.empty())
        captions.append({toQString(traces_->problem), Caption::Style::Badge, theme().warning});
    if (traces_->difference) {
        captions.append({toQString(traces_->difference->name), Caption::Style::Legend, theme().trace(0)});
        return captions;
    }
    for (const ShownTrace& shown : traces_->shown) {
        const Trace& trace = shown.trace;
        const bool otherUnit = !trace.levelsDb.empty() && trace.reference != traces_->main().reference;
        captions.append({toQString(otherUnit ? trace.name + " (" + trace.reference + ")" : trace.name),
                         Caption::Style::Legend, colorOf(shown)});
    }
    return captions;
}

QList<Caption> SpectrumPlot::facts() const {
    if (traces_->empty())
        return {};
    const Spectrum& spectrum = traces_->spectrum;
    QList<Caption> captions = cursorCaptions();
    if (spectrum.skippedFrames > 0)
        captions.append({formatCount(spectrum.skippedFrames) + " with NaN left out", Caption::Style::Badge,
                         theme().warning});
    captions.append({"RBW " + formatSi(spectrum.resolution.rbwHz, frequencyUnit(session()))});
    captions.append({formatCount(spectrum.averages) + (spectrum.averages == 1 ? " average" : " averages") +
                     (traces_->current ? "" : " so far")});
    captions.append({toQString(traces_->reference.description)});
    return captions;
}

QPointF SpectrumPlot::pointOf(TracePoint point) const {
    // Silence lies just below the axes, so that Qt need not walk a long line.
    const double y = std::clamp(yAxis->coordToPixel(point.levelDb), -4.0 * height(), 5.0 * height());
    return {pixelOf(*xAxis, point.frequencyHz), y + 0.5};
}

void SpectrumPlot::drawPersistence(QPainter& painter) {
    const std::shared_ptr<const Tile> tile = session().spectra().persistence();
    if (!tile || traces_->difference)
        return;
    const DeviceArea device(painter, axisRect()->rect());
    const double offsetDb = traces_->reference.offsetDb;
    Viewport viewport{
        pixelEdges({yAxis->range().lower - offsetDb, yAxis->range().upper - offsetDb},
                   device.pixels.height()),
        pixelEdges(rangeOf(*xAxis), device.pixels.width(), isLogarithmic(session(), Dimension::Frequency))};
    for (double& edge : viewport.rowEdges)
        edge = traces_->spectrum.resolution.axis.binAt(edge) + 0.5;
    const std::array tiles{tile.get()};
    compose(tiles, viewport, Pool::Max, persistence_);

    // A level that occurred once must stand out from the ground, so the dark end of the map is left out.
    ColorMap colors = colorMap(session().display().colorMap);
    std::fill_n(colors.begin(), 56, colors[56]);
    paintPicture(persistence_, {colors, persistenceRangeDb(traces_->spectrum.averages), 0},
                 persistenceImage_);
    // The tile's columns are levels, so its image lies on its side.
    painter.drawImage(device.area, persistenceImage_.transformed(QTransform().rotate(90)).mirrored());
}

void SpectrumPlot::drawTraces(QPainter& painter) const {
    const int width = DeviceArea(painter, axisRect()->rect()).pixels.width();
    const std::vector<double> edges =
        pixelEdges(rangeOf(*xAxis), width, isLogarithmic(session(), Dimension::Frequency));
    const auto draw = [&](const Trace& trace, const QColor& color) {
        QPolygonF points;
        for (const TracePoint point : outlineOf(trace, edges))
            points.append(pointOf(point));
        drawThinLine(painter, points, color);
    };
    if (traces_->difference) {
        draw(*traces_->difference, theme().trace(0));
        return;
    }
    // The main trace comes last, to lie on top.
    for (size_t index = traces_->shown.size(); index-- > 0;)
        draw(traces_->shown[index].trace, colorOf(traces_->shown[index]));
}

void SpectrumPlot::drawMarkers(QPainter& painter) const {
    QFont font = QApplication::font();
    font.setPixelSize(10);
    font.setWeight(QFont::DemiBold);
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Marker& marker : markers_) {
        QPointF tip = pointOf(marker.point);
        if (std::isnan(tip.y()))
            continue;
        tip.setY(std::clamp<double>(tip.y() - 1, axisRect()->top() + 18, axisRect()->bottom()));
        const bool placed = marker.kind == Marker::Kind::Placed;
        const bool moves = placed && marker.number == std::ssize(session().workspace().markersHz);
        const QColor color = placed ? theme().text : theme().warning;
        painter.setPen(QPen(color, 1));
        painter.setBrush(moves ? QBrush(color) : Qt::NoBrush);
        painter.drawPolygon(QPolygonF({tip, tip + QPointF(-3.5, -6), tip + QPointF(3.5, -6)}));
        painter.drawText(QRectF(tip + QPointF(-20, -20), QSizeF(40, 13)), Qt::AlignCenter,
                         toQString(labelOf(marker)));
    }
}

QStringList SpectrumPlot::readoutAt(double frequencyHz, double) const {
    if (traces_->empty())
        return {};
    const Trace& trace = traces_->difference ? *traces_->difference : traces_->main();
    const Interval pixelHz{*underPointer(Dimension::Frequency, -0.5),
                           *underPointer(Dimension::Frequency, 0.5)};
    const int64_t bin = highestBin(trace, pixelHz);
    const double binHz = trace.axis.at(double(bin));
    const bool within = std::abs(binHz - frequencyHz) <= std::max(trace.axis.stepHz, pixelHz.size());
    const double atHz = within ? binHz : frequencyHz;
    QStringList texts{
        formatFrequency(session(), atHz),
        formatDecibels(trace.levelAt(atHz), traces_->difference ? "dB" : toQString(traces_->reference.unit))};
    for (size_t index = 1; !traces_->difference && index < std::min<size_t>(traces_->shown.size(), 4);
         ++index)
        if (const Trace& other = traces_->shown[index].trace; !other.levelsDb.empty())
            texts.append(toQString(other.name) + " " + formatDecibels(other.levelAt(atHz), ""));
    return texts;
}

Interval SpectrumPlot::frequenciesNear(QPointF point) const {
    return {xAxis->pixelToCoord(point.x() - snapPixels), xAxis->pixelToCoord(point.x() + snapPixels)};
}

NavigablePlot::Drag SpectrumPlot::dragFrom(QPointF press, Qt::KeyboardModifiers modifiers) {
    for (const Marker& marker : markers_) {
        const QPointF middle = pointOf(marker.point) - QPointF(0, 8);
        if (marker.kind == Marker::Kind::Placed && QLineF(middle, press).length() < snapPixels)
            return {Qt::SizeHorCursor, [this, index = size_t(marker.number - 1)](QPointF to) {
                        moveMarker(session(), index, frequenciesNear(to));
                    }};
    }
    return NavigablePlot::dragFrom(press, modifiers);
}

void SpectrumPlot::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && axisRect()->rect().contains(event->pos()))
        addMarker(session(), frequenciesNear(event->position()));
}

} // namespace sidelobe::ui
