#include "ui/panes/navigable_plot.h"

#include "ui/panes/si_ticker.h"

namespace sidelobe::ui {
namespace {

constexpr int wheelPauseMilliseconds = 600;
constexpr double unitsPerNotch = 120;
constexpr double keyPan = 0.125;

} // namespace

QColor traceColor(int color) {
    if (color == crowdColor)
        return theme().dark ? QColor(0x808b9a) : QColor(0x858f9c);
    return color == frozenColor ? theme().text : theme().trace(size_t(color));
}

NavigablePlot::NavigablePlot(std::shared_ptr<PaneModel> model) : model_(std::move(model)) {
    const PaneType& type = paneTypes.at(size_t(model_->pane().kind));
    setObjectName(type.name);
    setAccessibleName(type.title);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(leftMargin + rightMargin + 40, 56);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    axisRect()->setAutoMargins(QCP::msTop | QCP::msBottom);
    axisRect()->setMargins({leftMargin, 0, rightMargin, 0});
    // Otherwise the axes' lines hide the first column and the lowest row of a picture.
    xAxis->setOffset(1);
    yAxis->setOffset(1);
    addPainter("overlay", [this](QPainter& painter) {
        drawAnnotations(painter);
        drawSelection(painter);
        drawCursors(painter);
        drawMarkers(painter);
        drawPointer(painter);
    });

    // The context menu is the pane's, and QCustomPlot lets no event of the mouse through to its parent.
    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, this, [this](QPoint point) {
        QContextMenuEvent request(QContextMenuEvent::Mouse, mapToParent(point), mapToGlobal(point));
        QApplication::sendEvent(parentWidget(), &request);
    });
    connect(model_.get(), &PaneModel::changed, this, &NavigablePlot::redraw);
    connect(&session(), &Session::contentChanged, this, &NavigablePlot::redraw);
    connect(&session(), &Session::playheadMoved, this, [this] {
        if (across_.dimension == Dimension::Time)
            redraw();
    });
    connect(&session(), &Session::viewChanged, this, [this, before = session().workspace().view]() mutable {
        const View& now = session().workspace().view;
        if (chosenRange(now, across_) != chosenRange(before, across_) ||
            chosenRange(now, upright_) != chosenRange(before, upright_))
            redraw();
        before = now;
    });
    connect(&session(), &Session::drawn, this, &NavigablePlot::followPointer);
}

void NavigablePlot::shareAxisBelow(bool shared, bool always) {
    sharesAxisOnPaper_ = shared && always;
    if (std::exchange(sharesAxis_, shared) != shared)
        redraw();
}

QCPAxis* NavigablePlot::axisOf(Dimension dimension) const {
    if (dimension == across_.dimension)
        return xAxis;
    return dimension == upright_.dimension ? yAxis : nullptr;
}

int NavigablePlot::deviceWidth() const {
    return int(std::lround(std::max(1, viewport().width() - leftMargin - rightMargin) *
                           (paper_ ? 2 : devicePixelRatioF())));
}

void NavigablePlot::zoom(Qt::Orientation orientation, double factor, double fraction, int64_t gesture) {
    const Axis moved = axis(orientation);
    const Interval now = shownRange(session(), moved);
    const Interval allowed =
        allowedRange(moved, zoomed(now, factor, moved.lanes > 1 ? 0.5 : fraction, moved.meaning.logarithmic));
    // At the deepest zoom, the view would otherwise creep towards the pointer.
    if (factor < 1 && allowed.size() > now.size() * (1 - 1e-4))
        return;
    session().edit([&](Workspace& workspace) { chooseRange(workspace.view, moved, allowed); }, gesture);
}

void NavigablePlot::pan(Qt::Orientation orientation, double fraction) {
    const Axis moved = axis(orientation);
    const Interval wanted = panned(shownRange(session(), moved), fraction, moved.meaning.logarithmic);
    session().edit([&](Workspace& workspace) { chooseRange(workspace.view, moved, wanted); }, wheelGesture());
}

const std::vector<double>& NavigablePlot::markersIn(const Workspace& workspace) const {
    const Dimension dimension = axis(Qt::Horizontal).dimension;
    const Pane* own = workspace.settings.arrangement.pane(model_->pane().id);
    if (dimension == Dimension::Other && own != nullptr)
        return own->markers;
    return dimension == Dimension::Time ? workspace.markersSeconds : workspace.markersHz;
}

std::vector<double>& NavigablePlot::markersIn(Workspace& workspace) const {
    return const_cast<std::vector<double>&>(markersIn(std::as_const(workspace)));
}

bool NavigablePlot::mark() {
    const std::optional<double> place =
        peakWithin(underPointer(across_.dimension) ? around(*pointer_) : rangeOf(*xAxis));
    if (place && std::ranges::none_of(marked_, [&](const MarkedPoint& point) {
            return point.index >= 0 && point.x == *place;
        }))
        session().edit([&](Workspace& workspace) { markersIn(workspace).push_back(*place); });
    return place.has_value();
}

std::vector<MarkedPoint> NavigablePlot::markedPoints() const {
    std::vector<MarkedPoint> points;
    const Dimension dimension = axis(Qt::Horizontal).dimension;
    if (isSpectrogram())
        return points;
    for (const double place : markersIn(session().workspace())) {
        const std::vector<TraceValue> values = valuesAt({place, place, place});
        const Cell value = values.empty() ? Cell() : values.front().value;
        const int index = int(points.size());
        points.push_back({(dimension == Dimension::Time ? "T" : "M") + QString::number(index + 1), place,
                          upright_.lanes > 1 ? NAN : value.number, index,
                          upright_.lanes > 1 ? QString() : value.text});
    }
    return points;
}

std::optional<double> NavigablePlot::underPointer(Dimension dimension, double offset) const {
    const QCPAxis* drawn = axisOf(dimension);
    if (!drawn || !pointer_ || !axisRect()->rect().contains(pointer_->toPoint()))
        return std::nullopt;
    // The middle of the pixel. QCustomPlot counts the vertical axis from the top of the lowest one.
    return drawn->pixelToCoord(drawn == xAxis ? pointer_->x() + 0.5 + offset : pointer_->y() - 0.5 - offset);
}

void NavigablePlot::follow(QCPAxis& drawn, const Axis& axis) {
    const Interval range = shownRange(session(), axis);
    drawn.setScaleType(axis.meaning.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    drawn.setRange(range.low, range.high);
    drawn.setTicker(QSharedPointer<SiTicker>::create(axis.meaning, axis.origin));
}

void NavigablePlot::updateLayout() {
    across_ = axis(Qt::Horizontal);
    follow(*xAxis, across_);
    const bool labelled = !(paper_ ? sharesAxisOnPaper_ : sharesAxis_);
    xAxis->setVisible(labelled);
    prepare();
    upright_ = axis(Qt::Vertical);
    follow(*yAxis, upright_);
    marked_ = markedPoints();
    Plot::updateLayout();
}

void NavigablePlot::paintEvent(QPaintEvent*) {
    QCPPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    draw(&painter);
    session().noteDrawing();
}

void NavigablePlot::drawOnPaper(QCPPainter& painter, QRect area, const Paper& paper) {
    const QScopedValueRollback<const Paper*> drawing(paper_, &paper);
    const QScopedValueRollback<std::optional<QPointF>> away(pointer_, std::nullopt);
    restyle();
    painter.save();
    painter.translate(area.topLeft());
    toPainter(&painter, area.width(), area.height());
    painter.restore();
    // The screen has other colours, and its axes are still laid out for the page.
    QMetaObject::invokeMethod(
        this,
        [this] {
            restyle();
            redraw();
        },
        Qt::QueuedConnection);
}

QList<Caption> NavigablePlot::cursorCaptions() const {
    const auto& [first, second] = session().workspace().cursors;
    if (!first || !second)
        return {};
    const auto place = placeOn(across_.dimension);
    const char* name = std::array{"Δt ", "Δf ", "Δ "}.at(size_t(across_.dimension));
    return {{name + formatSpan(session(), across_, *second.*place - *first.*place)}};
}

QList<Caption> NavigablePlot::legendOf(const QList<std::pair<QString, int>>& namesAndColors) const {
    QList<Caption> captions;
    int crowd = 0;
    for (const auto& [name, color] : namesAndColors) {
        if (color == crowdColor)
            ++crowd;
        else
            captions.append({shownName(name), Caption::Style::Legend, traceColor(color)});
    }
    if (crowd > 0)
        captions.append({shownName(QString(captions.isEmpty() ? "%1 channels" : "%1 others").arg(crowd)),
                         Caption::Style::Legend, traceColor(crowdColor)});
    return captions;
}

void NavigablePlot::followPointer() {
    const std::optional<double> x = underPointer(across_.dimension);
    if (const QString pointed = x && !drag_ ? traceUnderPointer() : QString();
        std::exchange(pointedTrace_, pointed) != pointed)
        redraw();
    if (pointer_)
        emit session().readOut(x && session().activeChannel()
                                   ? readoutAt(*x, *underPointer(upright_.dimension)).join("     ")
                                   : QString());
}

int64_t NavigablePlot::wheelGesture() {
    if (!sinceWheel_.isValid() || sinceWheel_.elapsed() > wheelPauseMilliseconds)
        wheelGesture_ = session().newGesture();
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

void NavigablePlot::keyPressEvent(QKeyEvent* event) {
    // These are no shortcuts, since lists and tables keep their own arrow keys.
    switch (event->key()) {
    case Qt::Key_Left: pan(Qt::Horizontal, -keyPan); break;
    case Qt::Key_Right: pan(Qt::Horizontal, keyPan); break;
    case Qt::Key_Up: pan(Qt::Vertical, keyPan); break;
    case Qt::Key_Down: pan(Qt::Vertical, -keyPan); break;
    default: event->ignore();
    }
}

void NavigablePlot::mousePressEvent(QMouseEvent* event) {
    pointer_ = pressed_ = event->position();
    if (event->button() == Qt::LeftButton)
        drag_ = dragFrom(event->position(), event->modifiers());
    else if (event->button() == Qt::MiddleButton)
        drag_ = panDrag(event->position());
    else if (event->button() == Qt::BackButton)
        session().goBack();
    else if (event->button() == Qt::ForwardButton)
        session().goForward();
}

void NavigablePlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (pressed_ && QLineF(*pressed_, *pointer_).length() > 2)
        pressed_.reset();
    if (drag_) {
        setCursor(drag_->shape == Qt::CrossCursor && !box_ ? Qt::ClosedHandCursor : drag_->shape);
        drag_->move(event->position());
    } else {
        setCursor(dragFrom(event->position(), event->modifiers()).shape);
    }
    followPointer();
    if (!pointedTrace_.isEmpty())
        redraw();
}

void NavigablePlot::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (drag && drag->release)
        drag->release(event->position());
    else if (drag && drag->shape == Qt::CrossCursor && pressed_ && event->button() == Qt::LeftButton)
        clicked();
    setCursor(dragFrom(event->position(), event->modifiers()).shape);
}

void NavigablePlot::mouseDoubleClickEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (event->button() == Qt::LeftButton && axisRect()->rect().contains(event->pos()))
        mark();
}

void NavigablePlot::leaveEvent(QEvent*) {
    // A context menu takes the pointer, but its commands mean the place where it was opened.
    if (QApplication::activePopupWidget() || !pointer_)
        return;
    pointer_.reset();
    followPointer();
    emit session().readOut({});
}

} // namespace sidelobe::ui
