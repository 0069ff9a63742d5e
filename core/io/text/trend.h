#pragma once

#include "core/io/text/shape.h"

namespace sidelobe::io {

/// How a column of numbers runs in the first rows.
struct Trend {
    double first = 0;
    double rate = 0; ///< rows for each unit
    bool integers = true;
    bool counts = false;       ///< by one from row to row
    bool mostlyCounts = false; ///< likewise, but it may skip many
    bool rises = false;        ///< nearly always, or stays
    bool falls = false;        ///< likewise
    bool climbs = false;       ///< over many rows, however it scatters from one to the next
    bool regular = false;      ///< rises at a steady pace, as no measured signal does
    bool regularBackwards = false;
};

Trend trendOf(const Shape& shape, size_t index, char decimalMark);

/// What the last digit is worth in the cell where that is most.
double resolutionOf(const Shape& shape, size_t index);

} // namespace sidelobe::io
