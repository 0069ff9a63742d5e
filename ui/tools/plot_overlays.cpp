// What a NavigablePlot draws over its data.

#include "ui/panes/navigable_plot.h"

#include "ui/format.h"
#include "ui/session/annotations.h"

namespace sidelobe::ui {

void NavigablePlot::drawAnnotations(QPainter& painter) const {
    const ChannelPointer channel = session_.activeChannel();
    if (!channel || vertical_ != Dimension::Frequency || !session_.display().annotations)
        return;
    const QRect area = axisRect()->rect();
    QRect lastFrame;
    int tagsLeft = 40;
    const auto draw = [&](const Annotation& annotation, const QColor& color) {
        const Interval seconds = secondsOf(annotation, *channel);
        if (seconds.high < xAxis->range().lower || seconds.low > xAxis->range().upper)
            return;
        const QPointF topLeft(pixelOf(*xAxis, seconds.low),
                              annotation.highHz ? pixelOf(*yAxis, *annotation.highHz) : area.top() + 1);
        const QPointF bottomRight(pixelOf(*xAxis, seconds.high),
                                  annotation.lowHz ? pixelOf(*yAxis, *annotation.lowHz) : area.bottom() - 1);
        // The frame lies outside, so that it never hides a short burst.
        const QRect frame = QRectF(topLeft, bottomRight).normalized().toAlignedRect().adjusted(-2, -1, 1, 1);
        if (!frame.intersects(area) || std::exchange(lastFrame, frame) == frame)
            return;
        painter.setPen(QPen(withAlpha(color, 200), 0));
        painter.drawRect(frame);
        const std::string& text = annotation.label.empty() ? annotation.comment : annotation.label;
        if (!text.empty() && tagsLeft-- > 0)
            drawTag(painter, frame.topLeft() - QPoint(0, 14), toQString(text), withAlpha(color, 215), area);
    };
    // A spectrogram is dark in either theme.
    for (const Annotation& annotation : ownAnnotations(session_))
        draw(annotation, darkTheme().good);
    for (const Annotation& annotation : session_.activeRecording()->annotations)
        draw(annotation, darkTheme().text);
}

void NavigablePlot::drawSelection(QPainter& painter) const {
    const std::optional<Interval>& seconds = session_.workspace().selectionSeconds;
    if (!seconds || horizontal_ != Dimension::Time)
        return;
    const QRect area = axisRect()->rect();
    const bool overColors = vertical_ == Dimension::Frequency;
    const QColor color = overColors ? darkTheme().accent : theme().accent;
    const int left = int(pixelOf(*xAxis, seconds->low));
    const int right = int(pixelOf(*xAxis, seconds->high));
    // A tint would falsify the colours of a spectrogram.
    painter.fillRect(QRect(left, area.top(), right - left, overColors ? 3 : area.height()) & area,
                     withAlpha(color, overColors ? 255 : 50));
    for (const int edge : {left, right})
        painter.fillRect(edge, area.top(), 1, area.height(), overColors ? color : theme().text);
}

void NavigablePlot::drawCursors(QPainter& painter) const {
    const QRect area = axisRect()->rect();
    const QColor color = vertical_ == Dimension::Frequency ? darkTheme().text : theme().text;
    for (size_t index = 0; index < session_.workspace().cursors.size(); ++index) {
        const std::optional<Cursor>& cursor = session_.workspace().cursors[index];
        if (!cursor)
            continue;
        const QString name(QChar('A' + int(index)));
        const int x =
            int(pixelOf(*xAxis, horizontal_ == Dimension::Time ? cursor->seconds : cursor->frequencyHz));
        const int y = int(pixelOf(*yAxis, cursor->frequencyHz));
        const QPen pen(withAlpha(color, 210), 0, Qt::DashLine);
        if (x >= area.left() && x <= area.right() + 1) {
            painter.setPen(pen);
            painter.drawLine(x, area.top(), x, area.bottom());
            drawTag(painter, QPoint(x, area.bottom()), name, color, area);
        }
        if (vertical_ == Dimension::Frequency && y >= area.top() - 1 && y <= area.bottom()) {
            painter.setPen(pen);
            painter.drawLine(area.left(), y, area.right(), y);
            drawTag(painter, QPoint(area.left(), y - 14), name, color, area);
        }
    }
}

void NavigablePlot::drawBox(QPainter& painter) const {
    if (!box_)
        return;
    painter.setPen(QPen(theme().accent, 0));
    painter.setBrush(withAlpha(theme().accent, 45));
    painter.drawRect(*box_);
}

} // namespace sidelobe::ui
