#include "ui/format.h"

#include <cmath>

namespace sidelobe::ui {

QString formatFixed(double value, int decimals) {
    return toQString(typesetFixed(value, decimals));
}

QString formatCount(int64_t count) {
    return formatFixed(double(count), 0);
}

QString formatSi(double value, const QString& unit, int digits) {
    return toQString(typesetQuantity(value, unit.toStdString(), digits));
}

QString formatToStep(double value, const QString& unit, double step) {
    return toQString(typesetToStep(value, unit.toStdString(), step));
}

QString formatDecibels(double decibels, const QString& unit) {
    if (std::isnan(decibels))
        return formatFixed(decibels, 0);
    // The views hold a power of zero as the least double, which is below this.
    constexpr double silenceDb = -2800;
    const QString number = formatFixed(decibels < silenceDb ? -HUGE_VAL : decibels, 2);
    return unit.isEmpty() ? number : number + ' ' + unit;
}

QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace sidelobe::ui
