#include "ui/diagnostics/stage_chart.h"

#include "ui/format.h"
#include "ui/theme.h"

#include <QPainter>

namespace sidelobe::ui {
namespace {

constexpr double namesWidth = 74;
constexpr double numberWidth = 54;
constexpr double headerHeight = 34;
constexpr double footerHeight = 20;
constexpr double gap = 16;
constexpr size_t firstOverlapping = 2;
constexpr size_t wallRow = 6;

QString secondsText(double seconds) {
    return seconds > 0 ? formatSi(seconds, "s", 3) : "–";
}

QString summaryOf(const JobReport& report) {
    if (report.samples == 0)
        return "wall time only";
    const double seconds = report.timing.total;
    const QString text = formatSi(seconds > 0 ? double(report.samples) / seconds : NAN, "S/s", 3);
    if (report.backend == "gpu")
        return text + (report.uploadedBytes > 0 ? " · with transfers" : " · resident");
    return text + QString(" · %1 thread%2").arg(report.threads).arg(report.threads == 1 ? "" : "s");
}

void drawLine(QPainter& painter, const QRectF& area, const QString& text, const QColor& color,
              Qt::Alignment alignment = Qt::AlignLeft) {
    painter.setPen(color);
    painter.drawText(area, int(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, int(area.width())));
}

QFont chartFont(QFont font, bool bold = false) {
    font.setPixelSize(11);
    font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
    return font;
}

} // namespace

QString backendText(const JobReport& report) {
    const QString name = toQString(report.backend).toUpper();
    return report.path.empty() ? name : name + " (" + toQString(report.path) + ")";
}

std::vector<StageSpan> spansOf(const Timing& timing) {
    const double ready = timing.startup + timing.plan;
    return {{"Start-up", 0, timing.startup},    {"Plan", timing.startup, timing.plan},
            {"Read", ready, timing.read},       {"Upload", ready, timing.upload},
            {"Compute", ready, timing.compute}, {"Download", ready, timing.download},
            {"Wall time", 0, timing.total}};
}

StageChart::StageChart() {
    setObjectName("stageChart");
    setAccessibleName("Time by stage");
}

void StageChart::setRuns(std::vector<Run> runs) {
    runs_ = std::move(runs);
    QStringList lines;
    for (const Run& run : runs_) {
        QStringList parts{run.name + ": " + (run.report ? summaryOf(*run.report) : run.absence)};
        if (run.report)
            for (const StageSpan& span : spansOf(run.report->timing))
                parts << span.name + ' ' + secondsText(span.seconds);
        lines << parts.join(", ");
    }
    setAccessibleDescription(lines.join('\n'));
    update();
}

QRectF StageChart::rowOf(const QRectF& area, size_t row) const {
    const double rowHeight = std::clamp((height() - headerHeight - footerHeight) / (wallRow + 1), 12.0, 26.0);
    return {area.left(), headerHeight + double(row) * std::floor(rowHeight), area.width(),
            std::floor(rowHeight)};
}

void StageChart::paintEvent(QPaintEvent*) {
    if (runs_.empty())
        return;
    QPainter painter(this);
    painter.setFont(chartFont(font()));
    const QRectF names(0, 0, namesWidth, height());
    const std::vector<StageSpan> stages = spansOf({});
    for (size_t row = 0; row < stages.size(); ++row)
        drawLine(painter, rowOf(names, row), stages[row].name,
                 row == wallRow ? theme().text : theme().faintText);
    drawLine(painter, {0, rowOf(names, wallRow).bottom(), double(width()), footerHeight},
             "The stages in the shaded box overlap, so they do not add up to the wall time.",
             theme().faintText);

    double longestSeconds = 1e-9;
    for (const Run& run : runs_)
        for (const StageSpan& span : spansOf(run.report.value_or(JobReport()).timing))
            longestSeconds = std::max(longestSeconds, span.startSeconds + span.seconds);
    const double step = (width() - namesWidth + gap) / double(runs_.size());
    for (size_t index = 0; index < runs_.size(); ++index)
        drawRun(painter, runs_[index], {namesWidth + double(index) * step, 0, step - gap, double(height())},
                longestSeconds);
}

void StageChart::drawRun(QPainter& painter, const Run& run, const QRectF& area, double longestSeconds) const {
    const QRectF title(area.left(), 0, area.width(), headerHeight / 2 - 1);
    painter.setFont(chartFont(font(), true));
    drawLine(painter, title, run.name, run.report ? theme().text : theme().faintText);
    painter.setFont(chartFont(font()));
    if (!run.report) {
        painter.drawText(QRectF(title.bottomLeft(), rowOf(area, wallRow).bottomRight()), Qt::TextWordWrap,
                         run.absence);
        return;
    }
    drawLine(painter, title.translated(0, title.height()), summaryOf(*run.report), theme().faintText);

    const std::vector<StageSpan> spans = spansOf(run.report->timing);
    const QColor color = theme().trace(run.report->backend == "gpu" ? 1 : 0);
    const double left = area.left() + numberWidth + 6;
    const auto xOf = [&](double seconds) { return left + (area.right() - left) * seconds / longestSeconds; };
    painter.fillRect(
        QRectF(QPointF(xOf(spans[firstOverlapping].startSeconds), rowOf(area, firstOverlapping).top()),
               QPointF(xOf(spans[wallRow].seconds), rowOf(area, wallRow).top())),
        withAlpha(color, 40));
    for (size_t row = 0; row < spans.size(); ++row) {
        const StageSpan& span = spans[row];
        const QRectF line = rowOf(area, row);
        drawLine(painter, {line.left(), line.top(), numberWidth, line.height()}, secondsText(span.seconds),
                 span.seconds > 0 ? theme().text : theme().faintText, Qt::AlignRight);
        if (span.seconds > 0)
            painter.fillRect(QRectF(xOf(span.startSeconds), line.top() + 3,
                                    std::max(1.0, xOf(span.seconds) - left), line.height() - 6),
                             row == wallRow ? theme().faintText : color);
    }
}

} // namespace sidelobe::ui
