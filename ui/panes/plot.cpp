#include "ui/panes/plot.h"

#include "ui/panes/si_ticker.h"

namespace sidelobe::ui {
namespace {

constexpr int captionHeight = 24;
constexpr int secondLine = 15;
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

QFont fontOf(const Caption& caption) {
    return plotFont(caption.style == Caption::Style::Title || caption.style == Caption::Style::Badge);
}

int widthOf(const Caption& caption) {
    return QFontMetrics(fontOf(caption)).horizontalAdvance(caption.text) + 2 +
           (caption.style == Caption::Style::Legend ? legendLine : 0) +
           (caption.style == Caption::Style::Badge ? 2 * badgePadding : 0);
}

int widthOf(const QList<Caption>& captions) {
    int width = 0;
    for (const Caption& caption : captions)
        width += widthOf(caption) + captionGap;
    return width;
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

QFont plotFont(bool bold) {
    QFont font = QApplication::font();
    font.setPixelSize(11);
    font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    return font;
}

Plot::Plot(QWidget* parent) : QCustomPlot(parent) {
    axisRect()->setMinimumMargins({12, captionHeight, 16, 9});
    setPlottingHint(QCP::phFastPolylines);
    addPainter(
        "axes", [this](QCPPainter& painter) { drawCaptions(painter); }, false);
    Plot::restyle();
}

void Plot::setQuantity(QCPAxis* axis, const QString& quantity, const QString& unit) {
    axis->setTicker(QSharedPointer<SiTicker>::create(PlotAxis{quantity.toStdString(), unit.toStdString()}));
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

QStringList Plot::legendTexts() const {
    QStringList texts;
    for (const Caption& caption : left_)
        if (caption.style == Caption::Style::Legend)
            texts.append(caption.text);
    return texts;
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
        update();
    }
    return QCustomPlot::event(event);
}

void Plot::updateLayout() {
    const int room = viewport().width() - axisRect()->margins().left() - axisRect()->margins().right();
    twoLines_ = !right_.isEmpty() && viewport().height() > 110 &&
                widthOf(left_) + widthOf(right_) > room + captionGap;
    const int top = left_.isEmpty() && right_.isEmpty() ? 8 : captionHeight + (twoLines_ ? secondLine : 0);
    const bool otherTop = top != axisRect()->minimumMargins().top();
    axisRect()->setMinimumMargins({12, top, 16, 9});
    // The ticks depend on the size of the axes, which takes a round of its own after a resize.
    if (otherTop || axisRect()->outerRect() != viewport())
        QCustomPlot::updateLayout();
    for (QCPAxis* axis : axisRect()->axes())
        if (const auto ticker = axis->ticker().dynamicCast<SiTicker>())
            ticker->fit(*axis);
    QCustomPlot::updateLayout();
}

void Plot::drawCaptions(QCPPainter& painter) const {
    const int top = viewport().top();
    const int end = axisRect()->right() + 1;
    int left = axisRect()->left();
    // A badge must be seen, so it takes its room before the legend does.
    const auto isBadge = [](const Caption& caption) { return caption.style == Caption::Style::Badge; };
    QList<Caption> right = right_;
    const int room = end - left - (twoLines_ ? 0 : widthOf(left_));
    for (qsizetype index = right.size(); index-- > 0 && widthOf(right) > room + captionGap;)
        if (!isBadge(right[index]))
            right.removeAt(index);
    int x = std::max(left, end - widthOf(right) + captionGap);
    const int leftEnd = twoLines_ || right.isEmpty() ? end : x - captionGap;
    for (const Caption& caption : right) {
        drawCaption(
            painter, caption,
            {x, top + (twoLines_ ? secondLine : 0), std::min(widthOf(caption), end - x), captionHeight});
        x += widthOf(caption) + captionGap;
    }

    for (qsizetype index = 0; index < left_.size(); ++index) {
        // The legend says how many it leaves out.
        const Caption more{QString("+%1").arg(left_.size() - index)};
        const int spare = leftEnd - left - (index + 1 < left_.size() ? widthOf(more) + captionGap : 0);
        const bool fits = index == 0 || spare >= std::min(widthOf(left_[index]), 90);
        const Caption& caption = fits ? left_[index] : more;
        const int width = std::min(widthOf(caption), fits && index > 0 ? spare : leftEnd - left);
        drawCaption(painter, caption, {left, top, width, captionHeight});
        left += width + captionGap;
        if (!fits)
            break;
    }
}

} // namespace sidelobe::ui
