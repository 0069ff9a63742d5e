#include "ui/panes/navigable_plot.h"

#include "ui/format.h"
#include "ui/panes/si_ticker.h"
#include "ui/session/file_clock.h"

namespace sidelobe::ui {
namespace {

constexpr int wheelPauseMilliseconds = 600;
constexpr double unitsPerNotch = 120;

} // namespace

NavigablePlot::NavigablePlot(Session& session, Dimension horizontal, Dimension vertical)
    : session_(session), horizontal_(horizontal), vertical_(vertical) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    axisRect()->setAutoMargins(QCP::msTop | QCP::msBottom);
    axisRect()->setMargins({leftMargin, 0, rightMargin, 0});
    // Otherwise the axes' lines hide the first column and the lowest row of a picture.
    xAxis->setOffset(1);
    yAxis->setOffset(1);
    addPainter("overlay", [this](QPainter& painter) {
        drawAnnotations(painter);
        drawSelection(painter);
        drawCursors(painter);
        drawBox(painter);
    });

    for (const auto signal : {&Session::filesChanged, &Session::channelChanged, &Session::analysisChanged,
                              &Session::displayChanged, &Session::selectionChanged, &Session::marksChanged})
        connect(&session, signal, this, &NavigablePlot::redraw);
    connect(&session, &Session::viewChanged, this, [this, before = View()]() mutable {
        View now = session_.workspace().view;
        if (rangeIn(now, horizontal_) != rangeIn(before, horizontal_) ||
            rangeIn(now, vertical_) != rangeIn(before, vertical_))
            redraw();
        before = now;
    });
}

QCPAxis* NavigablePlot::axisOf(Dimension dimension) const {
    if (dimension == horizontal_)
        return xAxis;
    return dimension == vertical_ ? yAxis : nullptr;
}

Dimension NavigablePlot::dimensionOf(Qt::Orientation orientation) const {
    return orientation == Qt::Horizontal ? horizontal_ : vertical_;
}

Interval NavigablePlot::currentRange(Qt::Orientation orientation) const {
    // The axes lag behind the session until the next drawing.
    const Dimension dimension = dimensionOf(orientation);
    if (dimension == Dimension::Time || dimension == Dimension::Frequency)
        return shownRange(session_, dimension);
    View view = session_.workspace().view;
    return rangeIn(view, dimension).value_or(rangeOf(*yAxis));
}

void NavigablePlot::zoom(Qt::Orientation orientation, double factor, double fraction, int64_t gesture) {
    const Dimension dimension = dimensionOf(orientation);
    const Interval now = currentRange(orientation);
    const auto allowed =
        allowedRange(session_, dimension, zoomed(now, factor, fraction, isLogarithmic(session_, dimension)));
    // At the deepest zoom, the view would otherwise creep towards the pointer.
    if (factor < 1 && allowed && allowed->size() > now.size() * (1 - 1e-4))
        return;
    session_.edit([&](Workspace& workspace) { rangeIn(workspace.view, dimension) = allowed; }, gesture);
}

void NavigablePlot::pan(Qt::Orientation orientation, double fraction) {
    const Dimension dimension = dimensionOf(orientation);
    const auto allowed = allowedRange(
        session_, dimension, panned(currentRange(orientation), fraction, isLogarithmic(session_, dimension)));
    session_.edit([&](Workspace& workspace) { rangeIn(workspace.view, dimension) = allowed; },
                  wheelGesture());
}

std::optional<double> NavigablePlot::underPointer(Dimension dimension, double offset) const {
    const QCPAxis* axis = axisOf(dimension);
    if (!axis || !pointer_ || !axisRect()->rect().contains(pointer_->toPoint()))
        return std::nullopt;
    // The middle of the pixel. QCustomPlot counts the vertical axis from the top of the lowest one.
    return axis->pixelToCoord(axis == xAxis ? pointer_->x() + 0.5 + offset : pointer_->y() - 0.5 - offset);
}

void NavigablePlot::followView(QCPAxis& axis, Dimension dimension, Interval fitting) {
    View view = session_.workspace().view;
    const bool shared = dimension == Dimension::Time || dimension == Dimension::Frequency;
    const Interval range =
        shared ? shownRange(session_, dimension) : rangeIn(view, dimension).value_or(fitting);
    axis.setScaleType(isLogarithmic(session_, dimension) ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setRange(range.low, range.high);
    if (dimension == Dimension::Time) {
        const ShownClock clock = shownClock(session_);
        axis.setTicker(QSharedPointer<SiTicker>::create(clock.name, timeUnit(session_), clock.firstSeconds));
    } else if (dimension == Dimension::Frequency) {
        setQuantity(&axis, "Frequency", frequencyUnit(session_));
    }
}

void NavigablePlot::updateLayout() {
    followView(*xAxis, horizontal_, {});
    followView(*yAxis, vertical_, prepare());
    Plot::updateLayout();
}

void NavigablePlot::paintEvent(QPaintEvent*) {
    QCPPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    const QScopedValueRollback onScreen(onScreen_, true);
    draw(&painter);
    QMetaObject::invokeMethod(this, &NavigablePlot::updateReadout, Qt::QueuedConnection);
}

QList<Caption> NavigablePlot::cursorCaptions() const {
    const auto& [first, second] = session_.workspace().cursors;
    if (!first || !second)
        return {};
    if (horizontal_ == Dimension::Time)
        return {{"Δt " + formatTime(session_, second->seconds - first->seconds)}};
    return {{"Δf " + formatFrequency(session_, second->frequencyHz - first->frequencyHz)}};
}

void NavigablePlot::updateReadout() {
    if (!pointer_)
        return;
    const std::optional<double> x = underPointer(horizontal_);
    const bool readable = x && session_.activeChannel();
    emit readoutChanged(readable ? readoutAt(*x, *underPointer(vertical_)).join("     ") : QString());
}

int64_t NavigablePlot::wheelGesture() {
    if (!sinceWheel_.isValid() || sinceWheel_.elapsed() > wheelPauseMilliseconds)
        wheelGesture_ = session_.newGesture();
    sinceWheel_.start();
    return wheelGesture_;
}

double NavigablePlot::wheelFactor(const QWheelEvent& event) {
    return std::pow(0.75, event.angleDelta().y() / unitsPerNotch);
}

void NavigablePlot::wheelEvent(QWheelEvent* event) {
    const QRect area = axisRect()->rect();
    const QPointF at = event->position();
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y()))
        pan(Qt::Horizontal, -0.1 * turn.x() / unitsPerNotch);
    else if (at.x() < area.left() || event->modifiers() & (Qt::ControlModifier | Qt::ShiftModifier))
        zoom(Qt::Vertical, wheelFactor(*event),
             std::clamp((area.bottom() + 0.5 - at.y()) / area.height(), 0.0, 1.0), wheelGesture());
    else
        zoom(Qt::Horizontal, wheelFactor(*event),
             std::clamp((at.x() + 0.5 - area.left()) / area.width(), 0.0, 1.0), wheelGesture());
    event->accept();
}

void NavigablePlot::mousePressEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (event->button() == Qt::LeftButton)
        drag_ = dragFrom(event->position(), event->modifiers());
    else if (event->button() == Qt::MiddleButton)
        drag_ = panDrag(event->position());
    else if (event->button() == Qt::BackButton)
        session_.goBack();
    else if (event->button() == Qt::ForwardButton)
        session_.goForward();
}

void NavigablePlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (drag_) {
        setCursor(drag_->shape == Qt::CrossCursor && !box_ ? Qt::ClosedHandCursor : drag_->shape);
        drag_->move(event->position());
    } else {
        setCursor(dragFrom(event->position(), event->modifiers()).shape);
    }
    updateReadout();
}

void NavigablePlot::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (drag && drag->release)
        drag->release(event->position());
    setCursor(dragFrom(event->position(), event->modifiers()).shape);
}

void NavigablePlot::leaveEvent(QEvent*) {
    // A context menu takes the pointer, but its commands mean the place where it was opened.
    if (QApplication::activePopupWidget())
        return;
    pointer_.reset();
    emit readoutChanged({});
}

} // namespace sidelobe::ui
