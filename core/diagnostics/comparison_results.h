#pragma once

#include "core/analyses/origin.h"
#include "core/base/figure.h"
#include "core/diagnostics/compare.h"

namespace sidelobe {

/// Frequency, both traces, their difference in dB, and the error.
Table comparisonTable(const Origin& origin, const Comparison& comparison, bool decibels);

Figure comparisonPlot(const Origin& origin, const Comparison& comparison);

} // namespace sidelobe
