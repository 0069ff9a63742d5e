#pragma once

#include "core/io/qt_path.h"

#include <QString>

namespace sidelobe::ui {

inline QString toQString(const std::string& text) {
    return QString::fromStdString(text);
}

using sidelobe::pathText;
using sidelobe::toPath;

/// A multiple of a unit, such as 1e6 and "MHz".
struct ScaledUnit {
    double factor = 1;
    QString name;
};

/// The multiple in which `magnitude` reads best. SI units take a prefix, and others a power of ten once the
/// number gets long.
ScaledUnit scaledUnit(double magnitude, const QString& unit);

/// The decimals that show a step of this size.
int decimalsFor(double step);

/// With a true minus sign, and long runs of digits in groups of three. NaN is a dash.
QString formatFixed(double value, int decimals);
QString formatCount(int64_t count);

/// Such as "17.58 Hz": at most `digits` significant digits, and no zeros at the end.
QString formatSi(double value, const QString& unit, int digits = 4);
/// Such as "2.400 000 12 GHz": with the digits that show a change of `step`.
QString formatToStep(double value, const QString& unit, double step);
/// Such as "−6.02 dBFS".
QString formatDecibels(double decibels, const QString& unit);

/// Text for a tool tip, which would otherwise take anything that looks like HTML as such.
QString plainToolTip(const QString& text);

} // namespace sidelobe::ui
