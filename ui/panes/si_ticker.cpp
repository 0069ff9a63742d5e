#include "ui/panes/si_ticker.h"

#include <cmath>

namespace sidelobe::ui {
namespace {

constexpr double longestLabelInSteps = 2e5;
constexpr double mostTicks = 200;

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double roundStep(double least) {
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double multiple : {1.0, 2.0, 5.0})
        if (multiple * decade >= least)
            return multiple * decade;
    return 10 * decade;
}

} // namespace

void SiTicker::fit(QCPAxis& axis) {
    const QCPRange range = axis.range() + origin_;
    const bool horizontal = axis.orientation() == Qt::Horizontal;
    const double pixels = horizontal ? axis.axisRect()->width() : axis.axisRect()->height();
    const double labels = std::clamp(pixels / (horizontal ? 76 : 19), 3.0, mostTicks / 4);
    const bool decades = axis.scaleType() == QCPAxis::stLogarithmic && range.upper > 8 * range.lower;
    labelsPerDecade_ = decades ? labels / std::log10(range.upper / range.lower) : 0;
    step_ = roundStep(range.size() / labels);
    // One label alone gives no scale.
    if (std::floor(range.upper / step_) - std::ceil(range.lower / step_) < 1)
        step_ = roundStep(step_ / 2.6);

    offset_ = 0;
    if (std::max(-range.lower, range.upper) > longestLabelInSteps * step_) {
        const double grain = std::pow(10.0, std::ceil(std::log10(range.size())) + 1);
        offset_ = std::round(range.center() / grain) * grain;
    }
    const double largest = std::max(offset_ - range.lower, range.upper - offset_);
    // From 0.2 to 2000, numbers read best with no prefix at all.
    const bool plain = decades || (largest >= 0.2 && largest < 2000);
    scaled_ = plain ? ScaledUnit{1, unit_} : scaledUnit(largest / 2, unit_);

    QString unit = scaled_.name;
    if (offset_ != 0)
        unit = (unit + " from " + formatSi(offset_, unit_, 13)).trimmed();
    if (quantity_.isEmpty() || unit.isEmpty())
        axis.setLabel(quantity_ + unit);
    else
        axis.setLabel(horizontal || offset_ == 0 ? quantity_ + " (" + unit + ")" : unit);
}

double SiTicker::getTickStep(const QCPRange& range) {
    // Until fit() has seen this range, the step may be one that gives millions of ticks.
    return range.size() > mostTicks * step_ ? range.size() : step_;
}

int SiTicker::getSubTickCount(double) {
    return 0;
}

QString SiTicker::getTickLabel(double tick, const QLocale&, QChar, int) {
    if (labelsPerDecade_ > 0)
        return unit_ == "Hz" || unit_ == "s" ? formatSi(tick, unit_).chopped(unit_.size()).trimmed()
                                             : formatSi(tick, "");
    return formatFixed((tick + origin_ - offset_) / scaled_.factor, decimalsFor(step_ / scaled_.factor));
}

QVector<double> SiTicker::createTickVector(double step, const QCPRange& range) {
    if (labelsPerDecade_ == 0 || range.lower <= 0) {
        QVector<double> ticks = QCPAxisTicker::createTickVector(step, range + origin_);
        for (double& tick : ticks)
            tick -= origin_;
        return ticks;
    }
    const QVector<double> multiples = labelsPerDecade_ >= 2 ? QVector<double>{1, 2, 5} : QVector<double>{1};
    const int stride = std::max(1, int(std::ceil(0.7 / labelsPerDecade_)));
    QVector<double> ticks;
    for (int power = int(std::floor(std::log10(range.lower))); power <= std::log10(range.upper) + 1;
         power += stride)
        for (const double multiple : multiples)
            ticks.append(multiple * std::pow(10.0, power));
    return ticks;
}

} // namespace sidelobe::ui
