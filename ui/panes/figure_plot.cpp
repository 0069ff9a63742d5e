#include "ui/panes/figure_plot.h"

#include "core/present/drawing/parts.h"
#include "ui/format.h"
#include "ui/render/paint.h"
#include "ui/session/file_clock.h"

namespace sidelobe::ui {
namespace {

Cell cellOf(double value, const PlotAxis& axis) {
    const QString unit = toQString(axis.unit);
    return unit.startsWith("dB") || unit == "°" ? decibelCell(value, unit) : quantityCell(value, unit);
}

/// That of the nearest point, but for NaN beyond the ends.
double valueNear(const PlotTrace& trace, double x) {
    if (trace.x.empty() || x < trace.x.front() || x > trace.x.back())
        return NAN;
    const size_t above = std::ranges::lower_bound(trace.x, x) - trace.x.begin();
    return trace.y.at(above > 0 && x - trace.x[above - 1] < trace.x[above] - x ? above - 1 : above);
}

/// That of the cell, but for NaN outside the image.
double valueIn(const PlotImage& image, double x, double y) {
    const double column = (x - image.left) / (image.right - image.left) * double(image.columns);
    const double row = (y - image.bottom) / (image.top - image.bottom) * double(image.rows);
    const bool inside = column >= 0 && column < double(image.columns) && row >= 0 && row < double(image.rows);
    return inside ? image.values.at(size_t(int64_t(column) * image.rows + int64_t(row))) : NAN;
}

/// What the user's markers cover, with their names.
std::vector<drawing::Box> boxesOf(const std::vector<MarkedPoint>& points, const drawing::PaneMap& map) {
    std::vector<drawing::Box> boxes;
    for (const MarkedPoint& point : points) {
        if (!map.x.range.contains(point.x))
            continue;
        const double x = map.x.pixel(point.x);
        const double top = map.area().top + 18;
        const double y = std::isnan(point.y) ? top : std::max(top, map.y.clampedPixel(point.y));
        boxes.push_back({x - 11, y - 20, x + 11, y});
    }
    return boxes;
}

/// Moves each label that a marker would overprint to the nearest free place. A label is a Fill and the lines
/// that follow it. One that finds no place is left out.
void giveWay(drawing::Shapes& labels, const std::vector<drawing::Box>& markers, const drawing::Box& area) {
    using drawing::Box;
    std::vector<Box> taken = markers;
    for (const drawing::Shape& shape : labels)
        if (const auto* fill = std::get_if<drawing::Fill>(&shape))
            taken.push_back(fill->box);
    size_t own = markers.size();
    std::optional<drawing::Point> shift;
    drawing::Shapes placed;
    for (drawing::Shape& shape : labels) {
        if (auto* fill = std::get_if<drawing::Fill>(&shape)) {
            const Box box = std::exchange(taken[own], {});
            const auto moved = [&](drawing::Point by) {
                return Box{box.left + by.x, box.top + by.y, box.right + by.x, box.bottom + by.y};
            };
            const auto isFree = [&](drawing::Point by) {
                const Box to = moved(by);
                return area.contains({to.left, to.top}) && area.contains({to.right, to.bottom}) &&
                       std::ranges::none_of(taken, [&](const Box& other) { return other.overlaps(to); });
            };
            shift = drawing::Point();
            if (const auto hit =
                    std::ranges::find_if(markers, [&](const Box& each) { return each.overlaps(box); });
                hit != markers.end()) {
                const double down = hit->bottom + 1 - box.top;
                const double right = hit->right + 1 - box.left;
                const double left = hit->left - 1 - box.right;
                const std::array<drawing::Point, 5> ways{
                    {{0, hit->top - 1 - box.bottom}, {right, 0}, {left, 0}, {right, down}, {left, down}}};
                const auto way = std::ranges::find_if(ways, isFree);
                shift = way == ways.end() ? std::nullopt : std::optional(*way);
            }
            if (shift)
                placed.emplace_back(drawing::Fill{taken[own] = moved(*shift), fill->ink, fill->opacity});
            ++own;
        } else if (auto* line = std::get_if<drawing::Label>(&shape); line == nullptr) {
            placed.push_back(std::move(shape));
        } else if (shift) {
            line->at = {line->at.x + shift->x, line->at.y + shift->y};
            placed.push_back(std::move(shape));
        }
    }
    labels = std::move(placed);
}

} // namespace

FigurePlot::FigurePlot(std::shared_ptr<PaneModel> model)
    : NavigablePlot(std::move(model)), content_{.ranges = {{0, 1}, {0, 1}}} {
    yAxis2->setOffset(colorBarGap + colorBarWidth);
    addPainter("main", [this](QPainter& painter) { drawPane(painter); });
    addPainter(
        "main",
        [this](QPainter& painter) {
            if (pane().image)
                drawColorBar(painter, *axisRect(), colorMapNames().front());
        },
        false);
}

void FigurePlot::setContent(Content content) {
    content_ = std::move(content);

    redraw();
}

Dimension FigurePlot::dimensionOf(const PlotAxis& meaning, Dimension otherwise) const {
    if (model().pane().kind != PaneKind::Measurement)
        return otherwise;
    if (meaning.label == "Frequency" && !content_.ownFrequencies)
        return Dimension::Frequency;
    return meaning.label == "Time" ? Dimension::Time : otherwise;
}

Axis FigurePlot::axis(Qt::Orientation orientation) const {
    const bool horizontal = orientation == Qt::Horizontal;
    const PlotAxis& meaning = horizontal ? pane().x : pane().y;
    const Pane& own = model().pane();
    const Dimension dimension = dimensionOf(meaning, horizontal ? Dimension::Other : Dimension::Value);
    Interval range = horizontal ? content_.ranges.x : content_.ranges.y;
    if (dimension == Dimension::Value) {
        if (!pane().markers.empty() && !meaning.range)
            range.high = pointAt(range, 1.15, meaning.logarithmic);
        return valueAxis({own.id, meaning.label + ' ' + meaning.unit}, meaning, range);
    }
    Axis result{dimension,          AxisKey{own.id, "across " + meaning.label}, meaning, range, range,
                1e-7 * range.size()};
    if (dimension == Dimension::Time) {
        const ShownClock clock = shownClock(session());
        result.meaning.label = clock.name.toStdString();
        result.origin = clock.firstSeconds;
        result.own = own.linksTime ? std::nullopt : std::optional(AxisKey{own.id, "time"});
    } else if (dimension == Dimension::Frequency) {
        result.own = own.linksFrequency ? std::nullopt : std::optional(AxisKey{own.id, "frequency"});
    }
    if (meaning.logarithmic)
        result.step = range.low / 100;
    return result;
}

void FigurePlot::prepare() {
    const std::optional<PlotImage>& image = pane().image;
    yAxis2->setVisible(image.has_value());
    xAxis->grid()->setVisible(!image);
    yAxis->grid()->setVisible(!image);
    if (image) {
        yAxis2->setScaleType(image->colourBar.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        yAxis2->setRange(content_.ranges.colours.low, content_.ranges.colours.high);
        setQuantity(yAxis2, toQString(image->colourBar.label), toQString(image->colourBar.unit));
    }
    QList<Caption> left = content_.captions;
    if (!pane().title.empty())
        left.append({toQString(pane().title)});

    QList<std::pair<QString, int>> entries;
    for (const PlotTrace& trace : pane().traces)
        if (!trace.name.empty() && pane().traces.size() > 1)
            entries.append({toQString(trace.name), trace.colour});
    setCaptions(left + legendOf(entries),
                (content_.index == 0 ? cursorCaptions() : QList<Caption>()) + content_.facts);
}

void FigurePlot::updateLayout() {
    const int right = content_.wideMargin ? rightMargin : 20;
    axisRect()->setAutoMargins(QCP::msTop | QCP::msBottom);
    axisRect()->setMargins({leftMargin, 0, right, 0});
    NavigablePlot::updateLayout();
    if (!pane().square)
        return;
    const QRect area = axisRect()->rect();
    const double shape = content_.ranges.x.size() / content_.ranges.y.size();
    const int spareAcross = std::max(0, area.width() - int(area.height() * shape));
    const int spareDown = std::max(0, area.height() - int(area.width() / shape));
    const QMargins margins = axisRect()->margins();
    axisRect()->setAutoMargins(QCP::msNone);
    axisRect()->setMargins(margins + QMargins(0, 0, spareAcross, spareDown));
    NavigablePlot::updateLayout();
}

NavigablePlot::Drag FigurePlot::dragFrom(QPointF press, Qt::KeyboardModifiers modifiers) {
    const std::optional<Drag> own = modifiers == Qt::NoModifier ? gridDrag(press) : std::nullopt;
    return own ? *own : NavigablePlot::dragFrom(press, modifiers);
}

drawing::PaneMap FigurePlot::map() const {
    const QRectF area = axisRect()->rect();
    return {{rangeOf(*xAxis), pane().x.logarithmic, area.left(), area.right()},
            {rangeOf(*yAxis), pane().y.logarithmic, area.bottom(), area.top()}};
}

void FigurePlot::drawPane(QPainter& painter) const {
    const double density = 1 / DeviceArea(painter, axisRect()->rect()).pixelWidth();
    drawing::Shapes shapes;
    if (pane().image)
        shapes.emplace_back(drawing::rasterOf(*pane().image, map(), content_.ranges.colours, density));
    drawing::addGrounds(shapes, pane(), map());
    const auto add = [&](const PlotTrace& trace, drawing::Ink ink) {
        const size_t first = shapes.size();
        drawing::addTrace(shapes, trace, map(), density);
        std::get<drawing::Lines>(shapes.at(first)).ink = ink;
    };
    const std::string pointed = traceUnderPointer().toStdString();
    for (const PlotTrace& trace : pane().traces)
        if (trace.colour == crowdColor)
            add(trace, drawing::Ink::FaintText);
    for (const PlotTrace& trace : pane().traces)
        if (trace.colour != crowdColor)
            add(trace, drawing::traceInk(trace.colour % int(theme().traces.size())));
    for (const PlotTrace& trace : pane().traces)
        if (!pointed.empty() && trace.name == pointed)
            add(trace, drawing::Ink::Text);
    drawing::Shapes labels;
    drawing::addMarkers(labels, pane(), map());
    giveWay(labels, boxesOf(markedPoints(), map()), map().area());
    std::ranges::move(labels, std::back_inserter(shapes));
    paintShapes(painter, shapes, themePalette());
}

std::optional<drawing::Probe> FigurePlot::probeAtPointer() const {
    return underPointer(across().dimension)
               ? drawing::probeNear(pane(), map(), {pointer()->x(), pointer()->y()})
               : std::nullopt;
}

QString FigurePlot::traceUnderPointer() const {
    const std::optional<drawing::Probe> probe = pane().traces.size() > 1 ? probeAtPointer() : std::nullopt;
    return probe && std::abs(map().y.pixel(probe->y) - pointer()->y()) < 8 ? toQString(probe->name)
                                                                           : QString();
}

std::vector<TraceValue> FigurePlot::valuesAt(const Cursor& cursor) const {
    std::vector<TraceValue> values;
    if (hasOrderLines())
        values.push_back({"Order", {formatFixed(orderOf(cursor), 3), orderOf(cursor)}});
    if (const std::optional<PlotImage>& image = pane().image;
        image && upright().dimension == Dimension::Frequency)
        values.push_back({toQString(image->colourBar.label),
                          cellOf(valueIn(*image, cursor.*placeOn(across().dimension), cursor.frequencyHz),
                                 image->colourBar)});
    for (const PlotTrace& trace : pane().traces) {
        if (trace.colour != crowdColor && !trace.crosses)
            values.push_back({toQString(pane().y.label + (pane().traces.size() > 1 ? ", " + trace.name : "")),
                              cellOf(valueNear(trace, cursor.*placeOn(across().dimension)), pane().y)});
    }
    return values;
}

std::vector<MarkedPoint> FigurePlot::markedPoints() const {
    return pane().traces.empty() ? std::vector<MarkedPoint>() : NavigablePlot::markedPoints();
}

std::optional<double> FigurePlot::peakWithin(Interval places) const {
    if (pane().traces.empty())
        return std::nullopt;
    const PlotTrace& trace = pane().traces.front();
    std::optional<size_t> best;
    for (size_t at = 0; at < trace.x.size(); ++at)
        if (places.contains(trace.x[at]) && !std::isnan(trace.y[at]) &&
            (!best || trace.y[at] > trace.y[*best]))
            best = at;
    return best ? trace.x[*best] : places.center();
}

QStringList FigurePlot::readoutAt(double x, double y) const {
    if (!pane().grids.empty() && pointer()->y() < axisRect()->top() + drawing::symbolStripHeight)
        return {"Drag the strip to move the grid, or one of its ends to stretch it"};
    const std::optional<drawing::Probe> probe = probeAtPointer();
    if (!probe)
        return {};
    const QString place = across().origin != 0 && !pane().image ? formatPlace(session(), across(), probe->x)
                                                                : toQString(probe->place);
    const std::string& quantity = (pane().image ? pane().image->colourBar : pane().y).label;
    QStringList texts{(toQString(probe->name) + "  " + place).trimmed(),
                      toQString(quantity + ' ' + probe->value).trimmed()};
    if (hasOrderLines())
        texts.insert(1, "order " + formatFixed(orderOf({0, y, x}), 2));
    return texts;
}

} // namespace sidelobe::ui
