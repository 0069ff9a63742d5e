#pragma once

#include "core/base/interval.h"

#include <QPixmap>
#include <QWidget>

namespace sidelobe::ui {

class Session;

/// The whole recording in small, with a frame around the time on screen. The frame can be dragged.
class OverviewStrip : public QWidget {
public:
    explicit OverviewStrip(Session& session);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    bool isZoomedIn() const;
    QRect track() const;
    double secondsAt(double x) const;
    QRectF rectOf(Interval seconds) const;
    void showTime(Interval seconds, int64_t gesture);
    void drawEnvelope();

    Session& session_;
    QPixmap envelope_;
    /// What envelope_ shows: how far the passes had come, the width and the theme.
    std::tuple<double, int, bool> drawn_;
    std::function<Interval(double)> drag_; ///< gives the time to show for the time under the pointer
    int64_t gesture_ = 0;
};

} // namespace sidelobe::ui
