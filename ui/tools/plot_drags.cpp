// What a drag does in a NavigablePlot.

#include "ui/panes/navigable_plot.h"

#include "ui/session/annotations.h"
#include "ui/session/defining.h"

namespace sidelobe::ui {
namespace {

constexpr double grabPixels = 4;
constexpr double snapPixels = 10;
/// A box that is thinner than this leaves that axis alone.
constexpr double leastBoxPixels = 6;

Interval between(double one, double other) {
    return {std::min(one, other), std::max(one, other)};
}

double along(const QCPAxis& axis, QPointF point) {
    return axis.orientation() == Qt::Horizontal ? point.x() : point.y();
}

double valueAt(const QCPAxis& axis, QPointF point) {
    return std::clamp(axis.pixelToCoord(along(axis, point)), axis.range().lower, axis.range().upper);
}

bool isNear(const QCPAxis* axis, double value, QPointF point) {
    return axis && std::abs(axis->coordToPixel(value) - along(*axis, point)) <= grabPixels;
}

/// None if the box is too thin along that axis.
std::optional<Interval> spanOf(const QCPAxis& axis, QRectF box) {
    if (along(axis, box.bottomRight()) - along(axis, box.topLeft()) < leastBoxPixels)
        return std::nullopt;
    return between(valueAt(axis, box.topLeft()), valueAt(axis, box.bottomRight()));
}

} // namespace

NavigablePlot::Drag NavigablePlot::dragFrom(QPointF press, Qt::KeyboardModifiers modifiers) {
    // This box may start in the margin, so that it can hold a burst at an end.
    if (session().tool() == Tool::Measure && modifiers == Qt::NoModifier &&
        (axisOf(Dimension::Frequency) || axisOf(Dimension::Time)))
        return boxDrag(press, &NavigablePlot::measureBox);
    if (!axisRect()->rect().contains(press.toPoint())) {
        Drag drag = panDrag(press);
        drag.shape = Qt::ArrowCursor;
        return drag;
    }
    Tool tool = session().tool();
    if (modifiers & Qt::ShiftModifier)
        tool = Tool::Select;
    else if (modifiers & Qt::ControlModifier)
        tool = Tool::Zoom;

    if (tool == Tool::Zoom)
        return boxDrag(press, &NavigablePlot::zoomToBox);
    if (tool == Tool::Annotate && across_.dimension == Dimension::Time)
        return boxDrag(press, &NavigablePlot::annotateBox);
    if (tool == Tool::Extract && axisOf(Dimension::Frequency))
        return boxDrag(press, &NavigablePlot::extractBox);

    if (const std::optional<Drag> drag = markerDrag(press))
        return *drag;
    if (const std::optional<Drag> drag = cursorDrag(press))
        return *drag;
    if (const std::optional<Drag> drag = selectionEdgeDrag(press))
        return *drag;
    if (tool != Tool::Select || across_.dimension != Dimension::Time)
        return panDrag(press);
    Drag drag = selectionDrag(valueAt(*xAxis, press));
    drag.shape = Qt::IBeamCursor;
    // A click selects nothing.
    drag.release = drag.move;
    return drag;
}

Interval NavigablePlot::around(QPointF point) const {
    return {xAxis->pixelToCoord(point.x() - snapPixels), xAxis->pixelToCoord(point.x() + snapPixels)};
}

std::optional<NavigablePlot::Drag> NavigablePlot::markerDrag(QPointF press) {
    for (const MarkedPoint& point : marked_) {
        if (point.index < 0 || QLineF(tipOf(point) - QPointF(0, 8), press).length() >= snapPixels)
            continue;
        const auto move = [this, index = size_t(point.index)](QPointF to) {
            const std::optional<double> place = peakWithin(around(to));
            session().edit([&](Workspace& workspace) {
                if (std::vector<double>& places = markersIn(workspace); place && index < places.size())
                    places[index] = *place;
            });
        };
        return Drag{Qt::SizeHorCursor, move};
    }
    return std::nullopt;
}

std::optional<NavigablePlot::Drag> NavigablePlot::cursorDrag(QPointF press) {
    for (size_t index = 0; index < session().workspace().cursors.size(); ++index) {
        const std::optional<Cursor>& cursor = session().workspace().cursors[index];
        const bool movesAcross = cursor && isNear(xAxis, *cursor.*placeOn(across_.dimension), press);
        const auto heightHz = [&] {
            return hasOrderLines() ? orderOf(*cursor) * valueAt(*xAxis, press) / 60 : cursor->frequencyHz;
        };
        const bool movesUp =
            cursor && upright_.dimension == Dimension::Frequency && isNear(yAxis, heightHz(), press);
        if (!movesAcross && !movesUp)
            continue;
        const auto move = [=, this](QPointF to) {
            session().edit([&](Workspace& workspace) {
                std::optional<Cursor>& moved = workspace.cursors[index];
                if (!moved)
                    return;
                const double order =
                    movesUp ? orderOf({0, valueAt(*yAxis, to), valueAt(*xAxis, to)}) : orderOf(*moved);
                if (movesAcross)
                    *moved.*placeOn(across_.dimension) = valueAt(*xAxis, to);
                if (hasOrderLines() && std::isfinite(order))
                    moved->frequencyHz = order * moved->other / 60;
                else if (movesUp)
                    moved->frequencyHz = valueAt(*yAxis, to);
            });
        };
        return Drag{!movesUp ? Qt::SplitHCursor : movesAcross ? Qt::SizeAllCursor : Qt::SplitVCursor, move};
    }
    return std::nullopt;
}

std::optional<NavigablePlot::Drag> NavigablePlot::selectionEdgeDrag(QPointF press) {
    const std::optional<Interval>& selection = session().workspace().selectionSeconds;
    if (selection && isNear(axisOf(Dimension::Time), selection->high, press))
        return selectionDrag(selection->low);
    if (selection && isNear(axisOf(Dimension::Time), selection->low, press))
        return selectionDrag(selection->high);
    return std::nullopt;
}

NavigablePlot::Drag NavigablePlot::selectionDrag(double fromSeconds) {
    return {Qt::SizeHorCursor, [this, fromSeconds](QPointF to) {
                selectTime(session(), between(fromSeconds, valueAt(*xAxis, to)));
            }};
}

NavigablePlot::Drag NavigablePlot::panDrag(QPointF press) {
    const QRect area = axisRect()->rect();
    const bool onVerticalAxis = press.x() < area.left();
    // A level or an amplitude that fits the data goes on doing so, unless its own axis is dragged.
    const bool vertical =
        onVerticalAxis || (press.y() <= area.bottom() && chosenRange(session().workspace().view, upright_));
    const auto move = [=, this, across = across_, up = upright_, fromAcross = shownRange(session(), across_),
                       fromUp = shownRange(session(), upright_),
                       gesture = session().newGesture()](QPointF to) {
        session().edit(
            [&](Workspace& workspace) {
                if (!onVerticalAxis)
                    chooseRange(
                        workspace.view, across,
                        panned(fromAcross, (press.x() - to.x()) / area.width(), across.meaning.logarithmic));
                if (vertical)
                    chooseRange(workspace.view, up,
                                panned(fromUp, (to.y() - press.y()) * up.lanes / area.height(),
                                       up.meaning.logarithmic));
            },
            gesture);
    };
    return {Qt::CrossCursor, move};
}

NavigablePlot::Drag NavigablePlot::boxDrag(QPointF press, void (NavigablePlot::*finish)(QRectF)) {
    const auto move = [this, press](QPointF to) {
        box_ = QRectF(press, to).normalized();
        redraw();
    };
    const auto release = [this, press, finish](QPointF to) {
        box_.reset();
        redraw();
        (this->*finish)(QRectF(press, to).normalized());
    };
    return {Qt::CrossCursor, move, release};
}

void NavigablePlot::zoomToBox(QRectF box) {
    session().edit([&](Workspace& workspace) {
        if (const std::optional<Interval> span = spanOf(*xAxis, box))
            chooseRange(workspace.view, across_, span);
        if (const std::optional<Interval> span = spanOf(*yAxis, box); span && upright_.lanes == 1)
            chooseRange(workspace.view, upright_, span);
    });
}

void NavigablePlot::annotateBox(QRectF box) {
    const double later = activateLead();
    if (const std::optional<Interval> seconds = spanOf(*xAxis, box))
        annotate(session(), {seconds->low - later, seconds->high - later},
                 upright_.dimension == Dimension::Frequency ? spanOf(*yAxis, box) : std::nullopt);
}

void NavigablePlot::extractBox(QRectF box) {
    const double later = activateLead();
    std::optional<Interval> seconds =
        across_.dimension == Dimension::Time ? spanOf(*xAxis, box) : std::nullopt;
    if (seconds)
        seconds = {seconds->low - later, seconds->high - later};
    if (const std::optional<Interval> band = spanOf(*axisOf(Dimension::Frequency), box))
        extractBand(session(), *band, seconds);
}

void NavigablePlot::measureBox(QRectF box) {
    const auto spanOn = [&](Dimension dimension) {
        return axisOf(dimension) ? spanOf(*axisOf(dimension), box) : std::nullopt;
    };
    const std::optional<Interval> seconds = spanOn(Dimension::Time);
    const std::optional<Interval> bandHz = spanOn(Dimension::Frequency);
    if (!seconds && !bandHz)
        return;
    const double later = activateLead();
    if (seconds)
        selectTime(session(), {seconds->low - later, seconds->high - later});
    emit session().boxed(bandHz);
}

double NavigablePlot::activateLead() {
    if (model_->lead() == nullptr)
        return 0;
    const ShownChannel lead = *model_->lead();
    session().activate(lead.place);
    return lead.startSeconds;
}

} // namespace sidelobe::ui
