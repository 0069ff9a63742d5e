#include "ui/panes/figure_view.h"

#include "core/present/drawing/probe.h"
#include "ui/format.h"
#include "ui/render/paint.h"
#include "ui/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace sidelobe::ui {

FigureView::FigureView(const QString& name, QWidget* parent) : QWidget(parent) {
    setObjectName(name);
    setMinimumSize(160, 60);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMouseTracking(true);
}

void FigureView::setFigure(Figure figure) {
    std::vector<drawing::PaneRanges> whole = drawing::rangesOf(figure);
    std::vector<drawing::PaneRanges> shown = whole;
    for (size_t pane = 0; pane < whole.size(); ++pane)
        for (size_t old = 0; old < whole_.size(); ++old)
            if (drawing::areLinked(figure.panes[pane].x, figure_.panes[old].x) &&
                whole[pane].x == whole_[old].x)
                shown[pane].x = shown_[old].x;
    figure_ = std::move(figure);
    whole_ = std::move(whole);
    shown_ = std::move(shown);
    panes_.clear();
    drag_.reset();
    setAccessibleName(toQString(figure_.title));
    redraw();
}

Figure FigureView::shownFigure() const {
    Figure shown = figure_;
    for (size_t pane = 0; pane < shown_.size(); ++pane)
        if (shown_[pane].x != whole_[pane].x)
            shown.panes[pane].x.range = shown_[pane].x;
    return shown;
}

const std::vector<drawing::PaneMap>& FigureView::panes() {
    const double density = devicePixelRatioF();
    if (picture_.size() == size() * density && picture_.devicePixelRatio() == density)
        return panes_;
    const drawing::Drawing drawn =
        drawing::layOut(figure_.panes, shown_, {double(width()), double(height()), density});
    panes_ = drawn.panes;
    readOut_.clear();
    picture_ = QPixmap(size() * density);
    picture_.setDevicePixelRatio(density);
    picture_.fill(theme().canvas);
    QPainter painter(&picture_);
    paintShapes(painter, drawn.shapes, themePalette());
    return panes_;
}

void FigureView::redraw() {
    picture_ = {};
    pointAt(std::nullopt);
    update();
}

void FigureView::paintEvent(QPaintEvent*) {
    panes();
    QPainter painter(this);
    painter.drawPixmap(0, 0, picture_);
    paintShapes(painter, readOut_, themePalette());
}

void FigureView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        redraw();
    QWidget::changeEvent(event);
}

std::optional<size_t> FigureView::paneAt(QPointF point) {
    // Several turns of the wheel between two paints need only one layout, since they move no pane.
    if (panes_.size() != shown_.size() || !picture_.isNull())
        panes();
    for (size_t pane = 0; pane < panes_.size(); ++pane)
        if (panes_[pane].area().contains({point.x(), point.y()}))
            return pane;
    return std::nullopt;
}

void FigureView::showRange(size_t pane, Interval range) {
    const PlotAxis& axis = figure_.panes[pane].x;
    const Interval whole = whole_[pane].x;
    const double leastSize = std::max(1e-9 * whole.size(), 1e-12 * std::abs(range.center()));
    range = confined(range, whole, leastSize, axis.logarithmic);
    for (size_t other = 0; other < shown_.size(); ++other)
        if (drawing::areLinked(axis, figure_.panes[other].x))
            shown_[other].x = range;
    redraw();
}

void FigureView::wheelEvent(QWheelEvent* event) {
    const std::optional<size_t> pane = paneAt(event->position());
    event->setAccepted(pane.has_value());
    if (!pane)
        return;
    const drawing::Box area = panes_[*pane].area();
    showRange(*pane,
              zoomed(shown_[*pane].x, std::pow(0.8, event->angleDelta().y() / 120.0),
                     (event->position().x() - area.left) / area.width(), figure_.panes[*pane].x.logarithmic));
}

void FigureView::mousePressEvent(QMouseEvent* event) {
    if (const auto pane = paneAt(event->position()); pane && event->button() == Qt::LeftButton)
        drag_ = {*pane, event->position().x(), shown_[*pane].x};
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
    if (!drag_) {
        pointAt(event->position());
        return;
    }
    const double fraction = (drag_->fromPixel - event->position().x()) / panes_[drag_->pane].area().width();
    showRange(drag_->pane, panned(drag_->range, fraction, figure_.panes[drag_->pane].x.logarithmic));
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
    const QPointF at = event->position();
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (!drag || std::abs(drag->fromPixel - at.x()) > 2)
        return;
    const drawing::PaneMap map = panes().at(drag->pane);
    const QPointF place(map.x.value(at.x()), map.y.value(at.y()));
    emit clicked(place, {map.x.value(at.x() + 1) - place.x(), map.y.value(at.y() - 1) - place.y()});
}

void FigureView::mouseDoubleClickEvent(QMouseEvent*) {
    shown_ = whole_;
    redraw();
}

void FigureView::leaveEvent(QEvent*) {
    pointAt(std::nullopt);
}

void FigureView::pointAt(std::optional<QPointF> point) {
    const bool wasShown = !readOut_.empty();
    const std::optional<size_t> pointed = point && !panes().empty() ? paneAt(*point) : std::nullopt;
    const std::optional<drawing::Probe> probe =
        pointed ? drawing::probeNear(figure_.panes[*pointed], panes_[*pointed], {point->x(), point->y()})
                : std::nullopt;
    readOut_.clear();
    QStringList parts;
    for (size_t index = 0; probe && index < panes_.size(); ++index) {
        const PlotPane& pane = figure_.panes[index];
        if (!drawing::areLinked(pane.x, figure_.panes[*pointed].x))
            continue;
        if (const auto own = index == *pointed ? probe : drawing::probeBeside(pane, panes_[index], *probe)) {
            drawing::addReadOut(readOut_, *own, panes_[index]);
            parts << toQString((pane.image ? pane.image->colourBar : pane.y).label + ' ' + own->value)
                         .trimmed();
        }
    }
    if (probe)
        parts.prepend(toQString(probe->name + "  " + probe->place).trimmed());
    if (probe || wasShown) {
        update();
        emit readOut(parts.join("     "));
    }
}

} // namespace sidelobe::ui
