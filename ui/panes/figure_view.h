#pragma once

#include "core/present/drawing/layout.h"

#include <QPixmap>
#include <QWidget>

namespace sidelobe::ui {

/// Shows the panes of a figure, one below the other or side by side as its own shape suits. The title and the
/// subtitle are left to whatever holds it. The wheel zooms along x and a drag moves along it, in all panes
/// with the same x axis. A double click shows everything, and the values at the pointer are read out.
class FigureView : public QWidget {
    Q_OBJECT

public:
    explicit FigureView(const QString& name = {}, QWidget* parent = nullptr);

    /// A zoom is kept for as long as its axis stays the same.
    void setFigure(Figure figure);
    const Figure& figure() const { return figure_; }
    /// With the ranges of any zoom, for a picture.
    Figure shownFigure() const;
    /// Where each pane lies in the widget, and what it shows.
    const std::vector<drawing::PaneMap>& panes();

signals:
    /// The place of the pointer and each linked pane's value there. It is empty once the pointer has left.
    void readOut(const QString& text);
    /// The values under a click that moved nothing, and how much of each one pixel spans.
    void clicked(QPointF place, QSizeF pixel);

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Drag {
        size_t pane = 0;
        double fromPixel = 0;
        Interval range;
    };

    std::optional<size_t> paneAt(QPointF point);
    void showRange(size_t pane, Interval range);
    void pointAt(std::optional<QPointF> point);
    void redraw();

    Figure figure_;
    std::vector<drawing::PaneRanges> whole_;
    std::vector<drawing::PaneRanges> shown_;
    std::vector<drawing::PaneMap> panes_;
    QPixmap picture_; ///< all but the read-out; null once it is out of date
    drawing::Shapes readOut_;
    std::optional<Drag> drag_;
};

} // namespace sidelobe::ui
