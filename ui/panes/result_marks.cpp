#include "ui/panes/result_marks.h"

#include "ui/format.h"

namespace sidelobe::ui {
namespace {

constexpr int tagHeight = 14;
constexpr int mostTags = 40;

/// Draws tags where they cover no earlier one.
class Tags {
public:
    Tags(QPainter& painter, QRect area, QColor color) : painter_(painter), area_(area), color_(color) {}

    void draw(QPoint corner, const std::string& label) {
        const QString text = toQString(label);
        const QRect place(corner, QSize(7 * int(text.size()) + 8, tagHeight));
        if (text.isEmpty() || count_ == mostTags || taken_.intersects(place))
            return;
        drawTag(painter_, corner, text, withAlpha(color_, 215), area_);
        taken_ += place;
        ++count_;
    }

private:
    QPainter& painter_;
    QRect area_;
    QColor color_;
    QRegion taken_;
    int count_ = 0;
};

void drawBands(QPainter& painter, const NavigablePlot& plot, const Result& result) {
    const QRect area = plot.axisRect()->rect();
    const QColor color = theme().trace(1);
    Tags tags(painter, area, color);
    const std::vector<Mark> marks = result.demodulatedHz
                                        ? std::vector<Mark>{{"Envelope of this band", result.demodulatedHz}}
                                        : result.allMarks();
    for (const Mark& mark : marks) {
        if (mark.seconds || !mark.frequenciesHz)
            continue;
        const int left = int(pixelOf(*plot.xAxis, mark.frequenciesHz->low));
        const int right = int(pixelOf(*plot.xAxis, mark.frequenciesHz->high));
        if (right < area.left() || left > area.right())
            continue;
        painter.fillRect(QRect(left, area.top(), right - left, area.height()) & area, withAlpha(color, 28));
        for (const int edge : {left, right})
            painter.fillRect(edge, area.top(), 1, area.height(), withAlpha(color, 70));
        tags.draw({std::max(left, area.left()) + 2, area.top()}, mark.label);
    }
}

void drawEvents(QPainter& painter, const NavigablePlot& plot, const Result& result) {
    const double start = plot.model().lead()->startSeconds;
    const QRect area = plot.axisRect()->rect();
    // A spectrogram is dark in either theme.
    const QColor color = darkTheme().accent;
    Tags tags(painter, area, color);
    QRect lastFrame;
    for (const ResultTable& table : result.tables) {
        for (const ResultRow& row : table.rows) {
            const auto& [label, bandHz, seconds] = row.mark;
            if (!bandHz || !seconds || start + seconds->high < plot.xAxis->range().lower ||
                start + seconds->low > plot.xAxis->range().upper)
                continue;
            const QRectF box(
                QPointF(pixelOf(*plot.xAxis, start + seconds->low), pixelOf(*plot.yAxis, bandHz->high)),
                QPointF(pixelOf(*plot.xAxis, start + seconds->high), pixelOf(*plot.yAxis, bandHz->low)));
            // The frame lies outside, so that it never hides a short burst.
            const QRect frame = box.normalized().toAlignedRect().adjusted(-2, -2, 1, 1);
            if (!frame.intersects(area) || std::exchange(lastFrame, frame) == frame)
                continue;
            painter.setPen(QPen(color, 0));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(frame);
            tags.draw(frame.topLeft() - QPoint(0, tagHeight), label);
        }
    }
}

void drawEach(QPainter& painter, const NavigablePlot& plot,
              void (*draw)(QPainter&, const NavigablePlot&, const Result&)) {
    const Session& session = plot.model().session();
    for (const std::shared_ptr<PaneModel>& model : session.panes().models()) {
        if (model->pane().kind != PaneKind::Measurement || plot.model().lead() == nullptr)
            continue;
        const Outcome outcome = session.measurements().outcome(model->pane().measurement);
        for (size_t index = 0; outcome.results && index < outcome.results->size(); ++index)
            if (const Result& result = (*outcome.results)[index];
                outcome.places.at(result.channel) == plot.model().lead()->place)
                draw(painter, plot, result);
    }
}

} // namespace

void drawBandMarks(QPainter& painter, const NavigablePlot& plot) {
    drawEach(painter, plot, drawBands);
}

void drawEventMarks(QPainter& painter, const NavigablePlot& plot) {
    drawEach(painter, plot, drawEvents);
}

} // namespace sidelobe::ui
