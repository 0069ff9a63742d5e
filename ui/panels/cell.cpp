#include "ui/panels/cell.h"

#include "ui/format.h"

namespace sidelobe::ui {

Cell decibelCell(double decibels, const QString& unit) {
    return {formatDecibels(decibels, unit), decibels, unit};
}

Cell quantityCell(double value, const QString& unit, int digits) {
    return {std::isnan(value) ? formatFixed(value, 0) : formatSi(value, unit, digits), value, unit};
}

} // namespace sidelobe::ui
