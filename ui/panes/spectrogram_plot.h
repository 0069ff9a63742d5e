#pragma once

#include "ui/panes/navigable_plot.h"

namespace sidelobe::ui {

/// The spectrogram, with a colour bar whose range can be dragged.
class SpectrogramPlot : public NavigablePlot {
public:
    explicit SpectrogramPlot(Session& session);

    QRect colorBar() const;

protected:
    Interval prepare() override;
    QStringList readoutAt(double seconds, double frequencyHz) const override;
    Drag dragFrom(QPointF press, Qt::KeyboardModifiers modifiers) override;
    void wheelEvent(QWheelEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    /// What the image was made from.
    struct Recipe {
        int64_t pictureNumber = -1;
        std::string colorMap;
        Interval rangeDb;
        QRgb background = 0;
        bool operator==(const Recipe&) const = default;
    };

    bool isOnColorBar(QPointF point) const { return point.x() > axisRect()->right(); }
    void setColorRange(std::optional<Interval> rangeDb, int64_t gesture);
    void drawPicture(QPainter& painter);
    void drawColorBar(QPainter& painter) const;

    Recipe recipe_;
    QImage image_;
};

} // namespace sidelobe::ui
