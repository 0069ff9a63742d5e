#pragma once

#include "core/present/ticks.h"
#include "ui/format.h"

#include <qcustomplot.h>

namespace sidelobe::ui {

/// Gives QCustomPlot the ticks of chooseTicks().
class SiTicker : public QCPAxisTicker {
public:
    /// The axis's 0 is labelled as `origin`.
    explicit SiTicker(PlotAxis meaning, double origin = 0) : meaning_(std::move(meaning)), origin_(origin) {}

    /// Chooses ticks for the range and length of the axis, and sets its title.
    void fit(QCPAxis& axis);

    void generate(const QCPRange& range, const QLocale& locale, QChar format, int precision,
                  QVector<double>& ticks, QVector<double>* subTicks, QVector<QString>* labels) override;

private:
    PlotAxis meaning_;
    double origin_;
    std::vector<Tick> ticks_;
};

} // namespace sidelobe::ui
