#pragma once

#include "ui/format.h"

#include <qcustomplot.h>

namespace sidelobe::ui {

/// Round ticks with short labels, on a linear or a logarithmic axis. The axis's title carries the prefix of
/// the unit and, where the labels would get long, a round offset: "Frequency (Hz from 2.4 GHz)".
class SiTicker : public QCPAxisTicker {
public:
    /// The axis's 0 is labelled as `origin`.
    SiTicker(QString quantity, QString unit, double origin = 0)
        : quantity_(std::move(quantity)), unit_(std::move(unit)), origin_(origin) {}

    /// Chooses ticks for the range and length of the axis, and sets its title.
    void fit(QCPAxis& axis);

protected:
    double getTickStep(const QCPRange& range) override;
    int getSubTickCount(double step) override;
    QString getTickLabel(double tick, const QLocale& locale, QChar format, int precision) override;
    QVector<double> createTickVector(double step, const QCPRange& range) override;

private:
    QString quantity_;
    QString unit_;
    double origin_;
    ScaledUnit scaled_;
    double step_ = 1;
    double offset_ = 0;
    double labelsPerDecade_ = 0; ///< how many fit; 0 where ticks are evenly spaced
};

} // namespace sidelobe::ui
