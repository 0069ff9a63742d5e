#pragma once

#include "ui/panes/painting.h"
#include "ui/panes/plot.h"
#include "ui/session/navigation.h"

namespace sidelobe::ui {

/// What a drag with the left button does.
enum class Tool { Pan, Select, Zoom, Annotate, Extract };

/// One of the three plots of the window. Its axes follow the session's view, which the wheel and drags
/// change.
class NavigablePlot : public Plot {
    Q_OBJECT

public:
    NavigablePlot(Session& session, Dimension horizontal, Dimension vertical);

    Tool tool() const { return tool_; }
    void setTool(Tool tool) { tool_ = tool; }
    void redraw() { update(); }
    bool hasPointer() const { return pointer_.has_value(); }
    /// Zooms about the point `fraction` of the way along an axis. A factor below 1 zooms in.
    void zoom(Qt::Orientation orientation, double factor, double fraction = 0.5, int64_t gesture = 0);
    /// Moves the view by a fraction of itself.
    void pan(Qt::Orientation orientation, double fraction);

    /// The value under the pointer, `offset` pixels along. None if the pointer is outside the axes, or if the
    /// plot has no such axis.
    std::optional<double> underPointer(Dimension dimension, double offset = 0) const;

signals:
    /// The numbers under the pointer. Empty once it has left.
    void readoutChanged(const QString& text);

protected:
    /// What a press has begun.
    struct Drag {
        Qt::CursorShape shape = Qt::CrossCursor;
        std::function<void(QPointF)> move;
        std::function<void(QPointF)> release;
    };

    Session& session() const { return session_; }
    /// False while it is drawn for an export.
    bool drawsOnScreen() const { return onScreen_; }
    /// Sets the captions and all else that follows from the session, before each drawing. The horizontal axis
    /// is up to date by then. Returns the vertical range that fits the data, if that is a level or an
    /// amplitude.
    virtual Interval prepare() = 0;
    virtual QStringList readoutAt(double x, double y) const = 0;
    /// It must change nothing until it is moved, since a hover asks for it too.
    virtual Drag dragFrom(QPointF press, Qt::KeyboardModifiers modifiers);
    /// The same for wheel events that follow each other closely, so that they are undone together.
    int64_t wheelGesture();
    static double wheelFactor(const QWheelEvent& event);
    /// Such as "Δt 1.2 ms", if both cursors are set.
    QList<Caption> cursorCaptions() const;

    void updateLayout() override;
    /// Draws straight to the screen, since QCustomPlot's buffers would take a third of each frame. So
    /// redraw() serves in place of a replot.
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { setViewport(rect()); }
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override {}
    void leaveEvent(QEvent* event) override;

private:
    QCPAxis* axisOf(Dimension dimension) const;
    Dimension dimensionOf(Qt::Orientation orientation) const;
    Interval currentRange(Qt::Orientation orientation) const;
    void followView(QCPAxis& axis, Dimension dimension, Interval fitting);
    void updateReadout();

    // In plot_drags.cpp.
    std::optional<Drag> cursorDrag(QPointF press);
    std::optional<Drag> selectionEdgeDrag(QPointF press);
    Drag selectionDrag(double fromSeconds);
    Drag panDrag(QPointF press);
    Drag boxDrag(QPointF press, void (NavigablePlot::*finish)(QRectF));
    void zoomToBox(QRectF box);
    void annotateBox(QRectF box);
    void extractBox(QRectF box);

    // In plot_overlays.cpp.
    void drawAnnotations(QPainter& painter) const;
    void drawSelection(QPainter& painter) const;
    void drawCursors(QPainter& painter) const;
    void drawBox(QPainter& painter) const;

    Session& session_;
    Dimension horizontal_;
    Dimension vertical_;
    Tool tool_ = Tool::Pan;
    bool onScreen_ = false;
    std::optional<QPointF> pointer_;
    std::optional<Drag> drag_;
    std::optional<QRectF> box_;
    QElapsedTimer sinceWheel_;
    int64_t wheelGesture_ = 0;
};

} // namespace sidelobe::ui
