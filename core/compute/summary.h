#pragma once

// A summary of the finite samples of a range. The CPU code and the GPU kernels both compile this file.

#include "core/signal/encoding.h"

#include <cmath>

namespace sidelobe::summary {

/// The places of its numbers. `Least` and `Greatest` are of I.
enum Field : int32_t { Count, SumI, SumQ, SumOfSquares, Least, Greatest, Fields };

SIDELOBE_SHARED void clear(double* fields) {
    for (int field = 0; field < Least; ++field)
        fields[field] = 0;
    fields[Least] = HUGE_VAL;
    fields[Greatest] = -HUGE_VAL;
}

SIDELOBE_SHARED void join(double* fields, const double* later) {
    for (int field = 0; field < Least; ++field)
        fields[field] += later[field];
    fields[Least] = later[Least] < fields[Least] ? later[Least] : fields[Least];
    fields[Greatest] = later[Greatest] > fields[Greatest] ? later[Greatest] : fields[Greatest];
}

SIDELOBE_SHARED void add(double* fields, double i, double q) {
    const double one[Fields] = {1, i, q, i * i + q * q, i, i};
    if (fabs(i) < HUGE_VAL && fabs(q) < HUGE_VAL)
        join(fields, one);
}

} // namespace sidelobe::summary
