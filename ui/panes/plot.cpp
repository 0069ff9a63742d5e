#include "ui/panes/plot.h"

#include "ui/panes/si_ticker.h"

namespace sidelobe::ui {
namespace {

constexpr int captionHeight = 24;
constexpr int captionGap = 14;
constexpr int legendLine = 17;
constexpr int badgePadding = 6;

class Painting : public QCPLayerable {
public:
    Painting(QCustomPlot* plot, const QString& layerName, std::function<void(QCPPainter&)> paint,
             bool clipped)
        : QCPLayerable(plot, layerName), paint_(std::move(paint)), clipped_(clipped) {}

protected:
    QRect clipRect() const override {
        // QCustomPlot moves this up by a pixel, which would cut off the lowest row of a picture.
        return clipped_ ? mParentPlot->axisRect()->rect().adjusted(0, 0, 0, 1) : mParentPlot->viewport();
    }
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    void draw(QCPPainter* painter) override { paint_(*painter); }

private:
    std::function<void(QCPPainter&)> paint_;
    bool clipped_;
};

QFont plotFont(bool bold = false) {
    QFont font = QApplication::font();
    font.setPixelSize(11);
    font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    return font;
}

QFont fontOf(const Caption& caption) {
    return plotFont(caption.style == Caption::Style::Title || caption.style == Caption::Style::Badge);
}

int widthOf(const Caption& caption) {
    return QFontMetrics(fontOf(caption)).horizontalAdvance(caption.text) + 2 +
           (caption.style == Caption::Style::Legend ? legendLine : 0) +
           (caption.style == Caption::Style::Badge ? 2 * badgePadding : 0);
}

void drawCaption(QCPPainter& painter, const Caption& caption, QRect area) {
    QColor color = caption.style == Caption::Style::Title ? theme().text : theme().faintText;
    if (caption.style == Caption::Style::Legend) {
        painter.fillRect(area.left(), area.center().y(), legendLine - 5, 2, caption.color);
        area.setLeft(area.left() + legendLine);
    } else if (caption.style == Caption::Style::Badge) {
        painter.fillRect(area.adjusted(0, 4, 0, -4), withAlpha(caption.color, 45));
        area.adjust(badgePadding, 0, -badgePadding, 0);
        color = caption.color;
    }
    painter.setFont(fontOf(caption));
    painter.setPen(color);
    const QString text =
        QFontMetrics(fontOf(caption)).elidedText(caption.text, Qt::ElideMiddle, area.width());
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, text);
}

} // namespace

Plot::Plot(QWidget* parent) : QCustomPlot(parent) {
    axisRect()->setMinimumMargins({12, captionHeight, 16, 9});
    setPlottingHint(QCP::phFastPolylines);
    addPainter(
        "axes", [this](QCPPainter& painter) { drawCaptions(painter); }, false);
    Plot::restyle();
}

void Plot::setQuantity(QCPAxis* axis, const QString& quantity, const QString& unit) {
    axis->setTicker(QSharedPointer<SiTicker>::create(quantity, unit));
}

void Plot::setCaptions(QList<Caption> left, QList<Caption> right) {
    left_ = std::move(left);
    right_ = std::move(right);
}

QString Plot::captionText() const {
    QStringList texts;
    for (const Caption& caption : left_ + right_)
        texts.append(caption.text);
    return texts.join(" · ");
}

void Plot::addPainter(const QString& layerName, std::function<void(QCPPainter&)> paint, bool clipped) {
    new Painting(this, layerName, std::move(paint), clipped);
}

void Plot::restyle() {
    const Theme& colors = theme();
    setBackground(colors.canvas);
    for (QCPAxis* axis : axisRect()->axes()) {
        axis->setBasePen(QPen(colors.border, 0));
        axis->setTickPen(QPen(colors.border, 0));
        axis->setSubTickPen(Qt::NoPen);
        axis->setTickLength(0, 4);
        axis->setTickLabelFont(plotFont());
        axis->setTickLabelColor(colors.faintText);
        axis->setTickLabelPadding(3);
        axis->setLabelFont(plotFont());
        axis->setLabelColor(colors.faintText);
        axis->setLabelPadding(2);
        axis->grid()->setPen(QPen(colors.grid, 0));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
}

bool Plot::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        restyle();
        replotSoon();
    } else if (event->type() == QEvent::Paint && bufferDevicePixelRatio() != devicePixelRatioF()) {
        // The window has moved to a screen of another density.
        setBufferDevicePixelRatio(devicePixelRatioF());
        replot(rpQueuedRefresh);
    }
    return QCustomPlot::event(event);
}

void Plot::updateLayout() {
    // The ticks depend on the size of the axes, which takes a round of its own after a resize.
    if (axisRect()->outerRect() != viewport())
        QCustomPlot::updateLayout();
    for (QCPAxis* axis : axisRect()->axes())
        if (const auto ticker = axis->ticker().dynamicCast<SiTicker>())
            ticker->fit(*axis);
    QCustomPlot::updateLayout();
}

void Plot::drawCaptions(QCPPainter& painter) const {
    const int top = axisRect()->top() - captionHeight;
    int right = axisRect()->right() + 1;
    int left = axisRect()->left();
    for (auto caption = right_.rbegin(); caption != right_.rend() && right - left > captionGap; ++caption) {
        const int width = std::min(widthOf(*caption), right - left);
        drawCaption(painter, *caption, {right - width, top, width, captionHeight});
        right -= width + captionGap;
    }
    for (qsizetype index = 0; index < left_.size() && right - left > 3 * captionGap; ++index) {
        const int width = std::min(widthOf(left_[index]), right - left);
        drawCaption(painter, left_[index], {left, top, width, captionHeight});
        left += width + captionGap;
    }
}

} // namespace sidelobe::ui
