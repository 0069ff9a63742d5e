#pragma once

#include <QString>

#include <cmath>

namespace sidelobe::ui {

/// A text of a table. One that stands for a number is copied as that.
struct Cell {
    QString text;
    double number = NAN;
    QString unit;
    bool verbatim = false; ///< whether it must stay text even if it reads as a number, as bits do
};

/// Such as "−6.02 dBFS".
Cell decibelCell(double decibels, const QString& unit);
/// With that many significant digits.
Cell quantityCell(double value, const QString& unit, int digits = 5);

} // namespace sidelobe::ui
