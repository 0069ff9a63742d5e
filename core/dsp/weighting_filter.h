#pragma once

#include "core/dsp/cascade.h"

namespace sidelobe {

inline constexpr double leastWeightingRateHz = 2000;

/// The power gain of the analogue A or C weighting of IEC 61672-1, which is 1 at 1 kHz.
double weightingPower(double frequencyHz, bool isA);

// Those weightings as filters of minimum phase. Their gain is within 0.002 dB of the
// analogue curve up to 0.4536 of the rate, which is 20 kHz at 44.1 kS/s.

Cascade aWeightingFilter(double rateHz);
Cascade cWeightingFilter(double rateHz);

} // namespace sidelobe
