// What a drag does in a NavigablePlot.

#include "ui/panes/navigable_plot.h"

#include "ui/session/annotations.h"
#include "ui/session/defining.h"

namespace sidelobe::ui {
namespace {

constexpr double grabPixels = 4;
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
    if (!axisRect()->rect().contains(press.toPoint())) {
        Drag drag = panDrag(press);
        drag.shape = Qt::ArrowCursor;
        return drag;
    }
    Tool tool = tool_;
    if (modifiers & Qt::ShiftModifier)
        tool = Tool::Select;
    else if (modifiers & Qt::ControlModifier)
        tool = Tool::Zoom;

    if (tool == Tool::Zoom)
        return boxDrag(press, &NavigablePlot::zoomToBox);
    if (tool == Tool::Annotate && horizontal_ == Dimension::Time)
        return boxDrag(press, &NavigablePlot::annotateBox);
    if (tool == Tool::Extract && axisOf(Dimension::Frequency))
        return boxDrag(press, &NavigablePlot::extractBox);
    if (const std::optional<Drag> drag = cursorDrag(press))
        return *drag;
    if (const std::optional<Drag> drag = selectionEdgeDrag(press))
        return *drag;
    if (tool != Tool::Select || horizontal_ != Dimension::Time)
        return panDrag(press);
    Drag drag = selectionDrag(valueAt(*xAxis, press));
    drag.shape = Qt::IBeamCursor;
    // A click selects nothing.
    drag.release = drag.move;
    return drag;
}

std::optional<NavigablePlot::Drag> NavigablePlot::cursorDrag(QPointF press) {
    const QCPAxis* const time = axisOf(Dimension::Time);
    const QCPAxis* const frequency = axisOf(Dimension::Frequency);
    for (size_t index = 0; index < session_.workspace().cursors.size(); ++index) {
        const std::optional<Cursor>& cursor = session_.workspace().cursors[index];
        const bool movesTime = cursor && isNear(time, cursor->seconds, press);
        const bool movesFrequency = cursor && isNear(frequency, cursor->frequencyHz, press);
        if (!movesTime && !movesFrequency)
            continue;
        const auto move = [=, this](QPointF to) {
            session_.edit([&](Workspace& workspace) {
                std::optional<Cursor>& moved = workspace.cursors[index];
                if (moved && movesTime)
                    moved->seconds = valueAt(*time, to);
                if (moved && movesFrequency)
                    moved->frequencyHz = valueAt(*frequency, to);
            });
        };
        const bool upright = movesTime || frequency == xAxis;
        const Qt::CursorShape line = upright ? Qt::SplitHCursor : Qt::SplitVCursor;
        return Drag{movesTime && movesFrequency ? Qt::SizeAllCursor : line, move};
    }
    return std::nullopt;
}

std::optional<NavigablePlot::Drag> NavigablePlot::selectionEdgeDrag(QPointF press) {
    const std::optional<Interval>& selection = session_.workspace().selectionSeconds;
    if (selection && isNear(axisOf(Dimension::Time), selection->high, press))
        return selectionDrag(selection->low);
    if (selection && isNear(axisOf(Dimension::Time), selection->low, press))
        return selectionDrag(selection->high);
    return std::nullopt;
}

NavigablePlot::Drag NavigablePlot::selectionDrag(double fromSeconds) {
    return {Qt::SizeHorCursor, [this, fromSeconds](QPointF to) {
                selectTime(session_, between(fromSeconds, valueAt(*xAxis, to)));
            }};
}

NavigablePlot::Drag NavigablePlot::panDrag(QPointF press) {
    const QRect area = axisRect()->rect();
    const bool onVerticalAxis = press.x() < area.left();
    // A level or an amplitude that fits the data goes on doing so, unless its own axis is dragged.
    View view = session_.workspace().view;
    const bool vertical = onVerticalAxis || (press.y() <= area.bottom() && rangeIn(view, vertical_));
    const auto move = [=, this, across = currentRange(Qt::Horizontal), up = currentRange(Qt::Vertical),
                       gesture = session_.newGesture()](QPointF to) {
        const auto shift = [&](View& edited, Dimension dimension, Interval from, double fraction) {
            rangeIn(edited, dimension) =
                allowedRange(session_, dimension, panned(from, fraction, isLogarithmic(session_, dimension)));
        };
        session_.edit(
            [&](Workspace& workspace) {
                if (!onVerticalAxis)
                    shift(workspace.view, horizontal_, across, (press.x() - to.x()) / area.width());
                if (vertical)
                    shift(workspace.view, vertical_, up, (to.y() - press.y()) / area.height());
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
    session_.edit([&](Workspace& workspace) {
        for (const Dimension dimension : {horizontal_, vertical_})
            if (const std::optional<Interval> span = spanOf(*axisOf(dimension), box))
                rangeIn(workspace.view, dimension) = allowedRange(session_, dimension, *span);
    });
}

void NavigablePlot::annotateBox(QRectF box) {
    if (const std::optional<Interval> seconds = spanOf(*xAxis, box))
        annotate(session_, *seconds, vertical_ == Dimension::Frequency ? spanOf(*yAxis, box) : std::nullopt);
}

void NavigablePlot::extractBox(QRectF box) {
    if (const std::optional<Interval> band = spanOf(*axisOf(Dimension::Frequency), box))
        extractBand(session_, *band, horizontal_ == Dimension::Time ? spanOf(*xAxis, box) : std::nullopt);
}

} // namespace sidelobe::ui
