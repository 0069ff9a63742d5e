#pragma once

#include "core/base/si.h"
#include "core/io/qt_path.h"

#include <QString>

namespace sidelobe::ui {

inline QString toQString(const std::string& text) {
    return QString::fromStdString(text);
}

using sidelobe::pathText;
using sidelobe::toPath;

// The typeset forms of core/base/si.h, for Qt.
QString formatFixed(double value, int decimals);
QString formatCount(int64_t count);
QString formatSi(double value, const QString& unit, int digits = 4);
QString formatToStep(double value, const QString& unit, double step);

/// Such as "−6.02 dBFS".
QString formatDecibels(double decibels, const QString& unit);

/// Text for a tool tip, which would otherwise take anything that looks like HTML as such.
QString plainToolTip(const QString& text);

} // namespace sidelobe::ui
