#include "ui/panes/spectrum_plot.h"

#include "core/present/color_map.h"
#include "core/view/columns.h"
#include "ui/format.h"
#include "ui/panes/result_marks.h"
#include "ui/session/live.h"
#include "ui/session/spectrum_model.h"

namespace sidelobe::ui {
namespace {

constexpr double pointingPixels = 6;

/// The shares of frames at the ends of the persistence view's colours. The dark end is a single frame.
Interval persistenceRangeDb(int64_t frames) {
    return {std::min(-15.0, -10 * std::log10(double(frames))) - 5, -8};
}

QColor colorOf(const ShownTrace& shown) {
    return shown.faint ? muted(muted(traceColor(shown.color))) : traceColor(shown.color);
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

SpectrumPlot::SpectrumPlot(std::shared_ptr<PaneModel> source)
    : NavigablePlot(std::move(source)), traces_(static_cast<SpectrumModel&>(model()).traces()) {
    addPainter("main", [this](QPainter& painter) {
        drawPersistence(painter);
        drawTraces(painter);
        drawBandMarks(painter, *this);
    });
    connect(&session().measurements(), &MeasureModel::changed, this, &NavigablePlot::redraw);
}

Axis SpectrumPlot::axis(Qt::Orientation orientation) const {
    if (orientation == Qt::Horizontal)
        return frequencyAxis(session(), &model());
    const int id = model().pane().id;
    if (traces_->difference)
        return valueAxis({id, "difference"}, {"Difference", "dB"}, fitted(*traces_, false));
    if (!isLinear())
        return valueAxis({id, "level"}, {"Level", traces_->reference.unit},
                         fitted(*traces_, model().display().persistence));
    const ShownTrace& lead = traces_->shown.front();
    return valueAxis({id, "linear"}, {"Level", lead.reference.linearUnit},
                     {0, traces_->extentDb ? 1.2 * lead.reference.linear(traces_->extentDb->high) : 1});
}

void SpectrumPlot::prepare() {
    traces_ = static_cast<SpectrumModel&>(model()).traces();
    setCaptions(legend(), facts());
}

QList<Caption> SpectrumPlot::legend() const {
    const QString title = traces_->rows.size() > 1 && !traces_->difference ? "Spectra" : "Spectrum";
    QList<Caption> captions{
        {title + (session().workspace().selectionSeconds ? " of the selection" : ""), Caption::Style::Title}};
    if (const Live& live = session().live(); live.isScrolling() && live.recentSeconds() > 0)
        captions.append({"exponential mean, " + formatSi(live.recentSeconds(), "s", 2)});
    if (!traces_->problem.empty())
        captions.append({toQString(traces_->problem), Caption::Style::Badge, theme().warning});
    if (traces_->difference)
        return captions + legendOf({{toQString(traces_->difference->name), 0}});
    if (traces_->rows.size() == 1 && (!model().pane().channels.empty() || model().pane().wholeFile))
        captions.append({toQString(traces_->rows[0].shown.name)});
    QList<std::pair<QString, int>> entries;
    for (const ShownTrace& shown : traces_->shown) {
        const Trace& trace = shown.trace;
        const bool otherUnit = !trace.levelsDb.empty() && trace.reference != traces_->main().reference;
        const std::string unit = !isLinear()                          ? trace.reference
                                 : shown.reference.linearUnit.empty() ? "not drawn"
                                                                      : shown.reference.linearUnit;
        if (!shown.faint)
            entries.append({toQString(otherUnit ? trace.name + " (" + unit + ")" : trace.name), shown.color});
    }
    captions += legendOf(entries);
    for (const ShownTrace& shown : traces_->shown)
        if (shown.faint)
            captions.append({shownName(toQString(shown.trace.name)), Caption::Style::Legend, colorOf(shown)});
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
    const auto isOther = [&](const ShownTrace& shown) {
        return shown.color == crowdColor && !shown.trace.levelsDb.empty() &&
               shown.trace.reference != traces_->main().reference;
    };
    if (const auto others = std::ranges::count_if(traces_->shown, isOther); others > 0)
        captions.append({QString("%1 in other units").arg(others), Caption::Style::Badge, theme().warning});
    captions.append({"RBW " + formatSi(spectrum.resolution.rbwHz, toQString(across().meaning.unit))});
    captions.append({formatCount(spectrum.averages) + (spectrum.averages == 1 ? " average" : " averages") +
                     (traces_->current ? "" : " so far")});
    if (!isLinear() && !traces_->difference)
        captions.append({toQString(traces_->reference.description)});
    return captions;
}

void SpectrumPlot::drawPersistence(QPainter& painter) {
    const std::shared_ptr<const Tile> tile = static_cast<SpectrumModel&>(model()).persistence();
    if (!tile || traces_->difference || isLinear())
        return;
    const DeviceArea device(painter, axisRect()->rect());
    const double offsetDb = traces_->reference.offsetDb;
    Viewport viewport{pixelEdges({yAxis->range().lower - offsetDb, yAxis->range().upper - offsetDb},
                                 device.pixels.height()),
                      pixelEdges(rangeOf(*xAxis), device.pixels.width(), across().meaning.logarithmic)};
    for (double& edge : viewport.rowEdges)
        edge = traces_->spectrum.resolution.axis.binAt(edge) + 0.5;
    const std::array tiles{tile.get()};
    compose(tiles, viewport, Pool::Max, persistence_);

    // A level that occurred once must stand out from the ground, so the dark end of the map is left out.
    ColorMap colors = colorMap(model().display().colorMap);
    std::fill_n(colors.begin(), 56, colors[56]);
    paintPicture(persistence_, {colors, persistenceRangeDb(traces_->spectrum.averages), 0},
                 persistenceImage_);
    // The tile's columns are levels, so its image lies on its side.
    painter.drawImage(device.area, persistenceImage_.transformed(QTransform().rotate(90)).mirrored());
}

void SpectrumPlot::drawCrowd(QPainter& painter, const DeviceArea& device, std::span<const double> edges) {
    if (std::ranges::count(traces_->shown, crowdColor, &ShownTrace::color) == 0)
        return;
    const QSize size = device.pixels;
    const auto wanted = std::tuple(traces_, std::vector(edges.begin(), edges.end()), rangeOf(*yAxis), size,
                                   traceColor(crowdColor).rgb());
    if (std::exchange(crowdDrawn_, wanted) != wanted) {
        Crowd crowd(size.width(), size.height());
        for (const ShownTrace& shown : traces_->shown) {
            if (shown.color != crowdColor)
                continue;
            std::vector<Interval> values = levelsUnder(shown.trace, edges);
            for (size_t pixel = 0; isLinear() && pixel < values.size(); ++pixel)
                values[pixel] = {shown.reference.linear(values[pixel].low),
                                 shown.reference.linear(values[pixel].high)};
            crowd.add(strokesOf(values, rangeOf(*yAxis), {0, size.height() - 1},
                                int(std::lround(1 / device.pixelWidth()))));
        }
        if (crowd_.size() != size)
            crowd_ = QImage(size, QImage::Format_ARGB32_Premultiplied);
        crowd.paint(traceColor(crowdColor).rgb(), reinterpret_cast<uint32_t*>(crowd_.bits()));
    }
    painter.drawImage(device.area, crowd_);
}

void SpectrumPlot::drawTraces(QPainter& painter) {
    const DeviceArea device(painter, axisRect()->rect());
    const std::vector<double> edges =
        pixelEdges(rangeOf(*xAxis), device.pixels.width(), across().meaning.logarithmic);
    const auto draw = [&](const ShownTrace& shown, const Trace& trace, const QColor& color) {
        if (trace.levelsDb.empty() ||
            (isLinear() && shown.color == frozenColor && shown.reference.linearUnit.empty()))
            return;
        QPolygonF points;
        // Silence lies just below the axes, so that Qt need not walk a long line.
        for (const TracePoint point : outlineOf(trace, edges))
            points.append({pixelOf(*xAxis, point.frequencyHz),
                           std::clamp(yAxis->coordToPixel(valueOf(shown, point.levelDb)),
                                      -4.0 * viewport().height(), 5.0 * viewport().height()) +
                               0.5});
        drawThinLine(painter, points, color);
    };
    if (traces_->difference) {
        draw({}, *traces_->difference, theme().trace(0));
        return;
    }
    drawCrowd(painter, device, edges);
    // The main trace comes last, to lie on top.
    for (size_t index = traces_->shown.size(); index-- > 0;)
        if (const ShownTrace& shown = traces_->shown[index]; shown.color != crowdColor)
            draw(shown, shown.trace,
                 shown.color == frozenColor ? withAlpha(colorOf(shown), 170) : colorOf(shown));
    if (const ShownTrace* pointed = pointedTrace())
        draw(*pointed, pointed->trace, theme().text);

    // A narrow peak hides the lower one of another channel, so each marker shows where that ends.
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    for (const ShownTrace& shown : std::span(traces_->shown).subspan(traces_->shown.empty() ? 0 : 1)) {
        painter.setBrush(colorOf(shown));
        for (const double hz : session().workspace().markersHz)
            if (shown.place && shown.spectrum && !std::isnan(shown.levelNear(hz)))
                painter.drawEllipse(
                    QPointF(pixelOf(*xAxis, hz), pixelOf(*yAxis, valueOf(shown, shown.levelNear(hz)))), 2.5,
                    2.5);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

const ShownTrace* SpectrumPlot::pointedTrace() const {
    if (traces_->difference || traces_->rows.size() < 2 || !underPointer(Dimension::Frequency))
        return nullptr;
    const std::array edges{*underPointer(Dimension::Frequency, -2), *underPointer(Dimension::Frequency, 2)};
    const ShownTrace* nearest = nullptr;
    double least = pointingPixels;
    for (const ShownTrace& shown : traces_->shown) {
        const Interval levels = levelsUnder(shown.trace, edges).front();
        const auto yOf = [&](double levelDb) { return yAxis->coordToPixel(valueOf(shown, levelDb)); };
        // Among those that it touches, one that the legend names lies on top.
        const double distance = std::max({yOf(levels.high) - pointer()->y(), pointer()->y() - yOf(levels.low),
                                          shown.color == crowdColor ? 1.0 : 0.0});
        if (!std::isnan(levels.low) && distance < least) {
            least = distance;
            nearest = &shown;
        }
    }
    return nearest;
}

QString SpectrumPlot::traceUnderPointer() const {
    const ShownTrace* pointed = pointedTrace();
    return pointed != nullptr ? toQString(pointed->trace.name) : QString();
}

void SpectrumPlot::clicked() {
    const Pane& pane = model().pane();
    if (const ShownTrace* pointed = pointedTrace();
        pointed != nullptr && pointed->place && (pane.wholeFile || !pane.channels.empty()))
        session().choose({*pointed->place});
}

Cell SpectrumPlot::cellOf(const ShownTrace& shown, double levelDb) const {
    if (isLinear())
        return shown.reference.linearUnit.empty() && shown.color == frozenColor
                   ? Cell()
                   : quantityCell(shown.reference.linear(levelDb), toQString(shown.reference.linearUnit));
    return decibelCell(levelDb,
                       toQString(shown.trace.reference == traces_->main().reference ? shown.reference.unit
                                                                                    : shown.trace.reference));
}

std::vector<TraceValue> SpectrumPlot::valuesAt(const Cursor& cursor) const {
    if (traces_->difference)
        return {{"Difference", decibelCell(traces_->difference->levelAt(cursor.frequencyHz), "dB")}};
    std::vector<TraceValue> values;
    for (const ShownTrace& shown : traces_->shown)
        if (shown.color != crowdColor && !shown.trace.levelsDb.empty())
            values.push_back({traces_->shown.size() == 1 ? "Spectrum" : toQString(shown.trace.name),
                              cellOf(shown, shown.trace.levelAt(cursor.frequencyHz))});
    return values;
}

std::vector<MarkedPoint> SpectrumPlot::markedPoints() const {
    if (traces_->difference)
        return NavigablePlot::markedPoints();
    std::vector<MarkedPoint> points;
    for (const Marker& marker : markersOf(*traces_, session().workspace())) {
        const ShownTrace& lead = traces_->shown.front();
        QString value = cellOf(lead, marker.point.levelDb).text;
        // A before and after is read for its change.
        if (traces_->shown.size() == 2 && traces_->shown[1].place &&
            traces_->shown[1].trace.reference == lead.trace.reference)
            value +=
                " / " + cellOf(traces_->shown[1], traces_->shown[1].levelNear(marker.point.frequencyHz)).text;
        points.push_back({toQString(labelOf(marker)), marker.point.frequencyHz,
                          valueOf(lead, marker.point.levelDb),
                          marker.kind == Marker::Kind::Placed ? marker.number - 1 : -1, value});
    }
    return points;
}

std::optional<double> SpectrumPlot::peakWithin(Interval frequenciesHz) const {
    if (traces_->empty())
        return std::nullopt;
    const ShownTrace* pointed = pointedTrace();
    const ShownTrace& shown = pointed != nullptr && pointed->spectrum ? *pointed : traces_->shown.front();
    return peakNear(shown.spectrum ? *shown.spectrum : traces_->spectrum, shown.trace, frequenciesHz)
        .frequencyHz;
}

QStringList SpectrumPlot::readoutAt(double frequencyHz, double) const {
    const ShownTrace* pointed = pointedTrace();
    if (traces_->empty() && pointed == nullptr)
        return {};
    const ShownTrace& first = pointed != nullptr ? *pointed : traces_->shown.front();
    const Trace& trace = traces_->difference ? *traces_->difference : first.trace;
    const Interval pixelHz{*underPointer(Dimension::Frequency, -0.5),
                           *underPointer(Dimension::Frequency, 0.5)};
    const double binHz = trace.axis.at(double(highestBin(trace, pixelHz)));
    const double atHz =
        std::abs(binHz - frequencyHz) <= std::max(trace.axis.stepHz, pixelHz.size()) ? binHz : frequencyHz;
    QStringList texts{formatPlace(session(), across(), atHz)};
    const std::vector<TraceValue> values = valuesAt({.frequencyHz = atHz});
    if (first.color == crowdColor && !traces_->difference)
        texts << toQString(trace.name) + ' ' + cellOf(first, trace.levelAt(atHz)).text;
    for (const TraceValue& value : std::span(values).first(std::min<size_t>(values.size(), 4)))
        texts << (values.size() > 1 || first.color == crowdColor || traces_->rows.size() > 1
                      ? value.name + ' '
                      : QString()) +
                     value.value.text;
    return texts;
}

} // namespace sidelobe::ui
