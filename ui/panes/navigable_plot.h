#pragma once

#include "ui/panels/cell.h"
#include "ui/panes/painting.h"
#include "ui/panes/plot.h"
#include "ui/session/navigation.h"

namespace sidelobe::ui {

/// How a plot is drawn for a figure.
struct Paper {
    QMap<QString, QString> names; ///< what the legend says in place of a trace's own name
    bool markerValues = true;
};

/// What one trace has at some place.
struct TraceValue {
    QString name;
    Cell value;
};

/// A marker as it lies in a plot.
struct MarkedPoint {
    QString label;
    double x = 0;
    double y = 0;   ///< NaN puts it at the top
    int index = -1; ///< among the workspace's of that dimension; -1 for one that follows from another
    QString value;
};

/// A plot of a pane. All that every pane has is here: zoom, selection, cursors, markers and the read-out.
class NavigablePlot : public Plot {
public:
    explicit NavigablePlot(std::shared_ptr<PaneModel> model);

    PaneModel& model() const { return *model_; }
    void redraw() { update(); }
    bool hasPointer() const { return pointer_.has_value(); }
    /// Leaves the labels of the horizontal axis to the plot below, on paper too if `always`.
    void shareAxisBelow(bool shared, bool always = false);

    virtual Axis axis(Qt::Orientation orientation) const = 0;
    /// Of the traces that the legend names.
    virtual std::vector<TraceValue> valuesAt(const Cursor&) const { return {}; }
    virtual std::vector<MarkedPoint> markedPoints() const;
    /// Those of the legend.
    virtual QStringList traceNames() const { return legendTexts(); }

    /// Zooms about the point `fraction` of the way along an axis. A factor below 1 zooms in.
    void zoom(Qt::Orientation orientation, double factor, double fraction = 0.5, int64_t gesture = 0);
    /// Moves the view by a fraction of itself.
    void pan(Qt::Orientation orientation, double fraction);
    /// Puts a marker on the peak near the pointer, or else on the highest in view. Returns whether it could.
    bool mark();
    /// The places of the markers on its horizontal axis, in that workspace.
    const std::vector<double>& markersIn(const Workspace& workspace) const;
    std::vector<double>& markersIn(Workspace& workspace) const;
    /// The value under the pointer, `offset` pixels along. None if the pointer is outside the axes, or if the
    /// plot has no such axis.
    std::optional<double> underPointer(Dimension dimension, double offset = 0) const;

    /// In the colours that the theme has at this moment.
    void drawOnPaper(QCPPainter& painter, QRect area, const Paper& paper);

protected:
    /// What a press has begun.
    struct Drag {
        Qt::CursorShape shape = Qt::CrossCursor;
        std::function<void(QPointF)> move;
        std::function<void(QPointF)> release;
    };

    Session& session() const { return model_->session(); }
    /// The axes as they were last drawn.
    const Axis& across() const { return across_; }
    const Axis& upright() const { return upright_; }
    const std::optional<QPointF>& pointer() const { return pointer_; }
    /// The width between the margins, in the device's pixels.
    int deviceWidth() const;
    QString shownName(const QString& name) const { return paper_ ? paper_->names.value(name, name) : name; }

    /// Sets the captions and all else that follows from the session, before each drawing. The horizontal axis
    /// is up to date by then, and the upright one is asked for afterwards.
    virtual void prepare() = 0;
    virtual QStringList readoutAt(double x, double y) const = 0;
    /// Where a marker goes that is put down within this part of the horizontal axis. None if it takes none.
    virtual std::optional<double> peakWithin(Interval) const { return std::nullopt; }
    /// The name of the trace that is drawn under the pointer, which is then highlighted. Empty for none.
    virtual QString traceUnderPointer() const { return {}; }
    /// Whether it is a map of frequency against speed, on which a cursor is a line of one order.
    virtual bool hasOrderLines() const { return false; }
    /// A click that moved nothing.
    virtual void clicked() {}
    /// It must change nothing until it is moved, since a hover asks for it too.
    virtual Drag dragFrom(QPointF press, Qt::KeyboardModifiers modifiers);
    /// The same for wheel events that follow each other closely, so that they are undone together.
    int64_t wheelGesture();
    static double wheelFactor(const QWheelEvent& event);
    /// Such as "Δt 1.2 ms", if both cursors are set.
    QList<Caption> cursorCaptions() const;
    /// An entry for each of these that has a colour of its own, and one for the crowd.
    QList<Caption> legendOf(const QList<std::pair<QString, int>>& namesAndColors) const;

    void updateLayout() override;
    /// Draws straight to the screen, since QCustomPlot's buffers would take a third of each frame. So
    /// redraw() serves in place of a replot.
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { setViewport(rect()); }
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QCPAxis* axisOf(Dimension dimension) const;
    void follow(QCPAxis& drawn, const Axis& axis);
    void followPointer();

    // In plot_drags.cpp.
    Interval around(QPointF point) const;
    std::optional<Drag> markerDrag(QPointF press);
    std::optional<Drag> cursorDrag(QPointF press);
    std::optional<Drag> selectionEdgeDrag(QPointF press);
    Drag selectionDrag(double fromSeconds);
    Drag panDrag(QPointF press);
    Drag boxDrag(QPointF press, void (NavigablePlot::*finish)(QRectF));
    void zoomToBox(QRectF box);
    void annotateBox(QRectF box);
    void extractBox(QRectF box);
    void measureBox(QRectF box);
    /// For what acts on the active channel. Returns how much later the time then counts from.
    double activateLead();

    // In plot_overlays.cpp.
    bool isSpectrogram() const { return model_->pane().kind == PaneKind::Spectrogram; }
    QPointF tipOf(const MarkedPoint& point) const;
    void drawAnnotations(QPainter& painter) const;
    void drawSelection(QPainter& painter) const;
    void drawCursors(QPainter& painter) const;
    void drawOrderLine(QPainter& painter, double order, const QString& name, const QColor& color) const;
    void drawMarkers(QPainter& painter) const;
    void drawPointer(QPainter& painter) const;

    std::shared_ptr<PaneModel> model_;
    Axis across_;
    Axis upright_;
    std::vector<MarkedPoint> marked_;
    bool sharesAxis_ = false;
    bool sharesAxisOnPaper_ = false;
    const Paper* paper_ = nullptr;
    std::optional<QPointF> pointer_;
    QString pointedTrace_;
    std::optional<QPointF> pressed_;
    std::optional<Drag> drag_;
    std::optional<QRectF> box_;
    QElapsedTimer sinceWheel_;
    int64_t wheelGesture_ = 0;
};

/// A cursor's place on an axis of that dimension.
inline double Cursor::*placeOn(Dimension dimension) {
    return dimension == Dimension::Time        ? &Cursor::seconds
           : dimension == Dimension::Frequency ? &Cursor::frequencyHz
                                               : &Cursor::other;
}

/// Of a cursor on a map of frequency against speed.
inline double orderOf(const Cursor& cursor) {
    return 60 * cursor.frequencyHz / cursor.other;
}

/// One of the theme's, or crowdColor or frozenColor.
QColor traceColor(int color);

} // namespace sidelobe::ui
