#pragma once

#include "core/compute/job_report.h"

#include <QWidget>

#include <optional>

namespace sidelobe::ui {

/// One back end's go at a job.
struct Run {
    QString name;
    std::optional<JobReport> report;
    QString absence; ///< why there is no report
};

/// Such as "GPU (fused)", by who really did the work.
QString backendText(const JobReport& report);

/// When a stage is drawn, counted from the start of its job.
struct StageSpan {
    QString name;
    double startSeconds = 0;
    double seconds = 0;
};

/// Start-up and planning follow each other. The other stages run side by side, so they share one start. The
/// last span is the wall time.
std::vector<StageSpan> spansOf(const Timing& timing);

/// Runs side by side, each with a bar for each stage, on one scale of time.
class StageChart : public QWidget {
public:
    StageChart();
    void setRuns(std::vector<Run> runs);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void drawRun(QPainter& painter, const Run& run, const QRectF& area, double longestSeconds) const;
    QRectF rowOf(const QRectF& area, size_t row) const;

    std::vector<Run> runs_;
};

} // namespace sidelobe::ui
