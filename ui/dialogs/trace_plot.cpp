#include "ui/dialogs/trace_plot.h"

#include "ui/format.h"
#include "ui/panes/painting.h"

namespace sidelobe::ui {
namespace {

class PowerTicker : public QCPAxisTickerLog {
public:
    explicit PowerTicker(std::function<QString(double)> label) : label_(std::move(label)) {}

protected:
    QString getTickLabel(double tick, const QLocale&, QChar, int) override { return label_(tick); }

private:
    std::function<QString(double)> label_;
};

} // namespace

TracePlot::TracePlot(const QString& name) {
    setObjectName(name);
    setMinimumSize(160, 60);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    axisRect()->setRangeDrag(Qt::Horizontal);
    axisRect()->setRangeZoom(Qt::Horizontal);
    addPainter("main", [this](QPainter& painter) {
        drawTraces(painter);
        drawMarks(painter);
    });
}

void TracePlot::setContent(Content content) {
    content_ = std::move(content);
    setAccessibleName(content_.title);
    whole_ = {0, 1};
    if (!content_.traces.empty()) {
        const FrequencyAxis& axis = content_.traces.front().axis;
        whole_ = {axis.at(0), axis.at(double(std::max<int64_t>(1, axis.bins - 1)))};
        if (content_.logarithmic && whole_.lower <= 0)
            whole_.lower = std::min(axis.stepHz, whole_.upper / 10);
    }
    xAxis->setScaleType(content_.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    xAxis->setRange(whole_);
    yAxis->setRange(content_.vertical.low, content_.vertical.high);
    for (QCPAxis* axis : {xAxis, yAxis})
        axis->setVisible(!content_.traces.empty());
    writeCaptions();
    replotSoon();
}

void TracePlot::restyle() {
    Plot::restyle();
    writeCaptions();
}

void TracePlot::updateLayout() {
    xAxis->setRange(xAxis->range().bounded(whole_.lower, whole_.upper));
    Plot::updateLayout();
}

void TracePlot::mouseDoubleClickEvent(QMouseEvent*) {
    xAxis->setRange(whole_);
    replotSoon();
}

void TracePlot::writeCaptions() {
    QList<Caption> captions;
    if (!content_.title.isEmpty())
        captions.append({content_.title, Caption::Style::Title});
    for (size_t index = 0; index < content_.traces.size(); ++index)
        if (const std::string& name = content_.traces[index].name; !name.empty())
            captions.append({toQString(name), Caption::Style::Legend, theme().trace(index)});
    if (content_.limit)
        captions.append({"Limit", Caption::Style::Legend, theme().error});
    setCaptions(captions);
}

void TracePlot::drawTraces(QPainter& painter) const {
    const std::vector<double> edges = pixelEdges(
        rangeOf(*xAxis), DeviceArea(painter, axisRect()->rect()).pixels.width(), content_.logarithmic);
    const Interval vertical = rangeOf(*yAxis);
    for (size_t index = content_.traces.size(); index-- > 0;) {
        QPolygonF points;
        for (const TracePoint point : outlineOf(content_.traces[index], edges)) {
            const double y = yAxis->coordToPixel(std::clamp(point.levelDb, vertical.low, vertical.high));
            points.append({pixelOf(*xAxis, point.frequencyHz), y + 0.5});
        }
        drawThinLine(painter, points, theme().trace(index));
    }
}

void TracePlot::drawMarks(QPainter& painter) const {
    const QRect area = axisRect()->rect();
    if (content_.limit) {
        const double y = pixelOf(*yAxis, *content_.limit);
        painter.setPen(QPen(theme().error, 1, Qt::DashLine));
        painter.drawLine(QLineF(area.left(), y, area.right(), y));
    }
    if (content_.marked && xAxis->range().contains(*content_.marked)) {
        const double x = pixelOf(*xAxis, *content_.marked);
        painter.setPen(QPen(theme().faintText, 1, Qt::DotLine));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        if (!content_.markLabel.isEmpty())
            drawTag(painter, {x, double(area.top())}, content_.markLabel, theme().faintText, area);
    }
}

QSharedPointer<QCPAxisTicker> powerTicker(double base, std::function<QString(double)> label) {
    const auto ticker = QSharedPointer<PowerTicker>::create(std::move(label));
    ticker->setLogBase(base);
    ticker->setSubTickCount(0);
    return ticker;
}

Interval levelRangeOf(const Trace& trace) {
    const Interval extent = extentOf(trace).value_or(Interval{-110, -10});
    return {10 * std::floor(extent.low / 10 - 0.2), 10 * std::ceil(extent.high / 10 + 0.2)};
}

} // namespace sidelobe::ui
