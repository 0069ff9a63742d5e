#pragma once

// A short predictor cannot follow a deep valley in a spectrum of noise, such as a notch, the edge of a filter
// or what AC coupling leaves near DC. Its continuation spills the walls of the valley into it.

#include "core/dsp/prediction/predictor.h"

namespace sidelobe {

/// The valleys that a continuation had spilled into.
struct Valleys {
    int64_t bySide = 0;          ///< how many samples about the end were looked at
    std::vector<double> cleared; ///< 1 or 0 for each band; empty if there is none
};

/// Changes `after` so that it spills nothing, at frequencies where the past is strong and as little as can
/// be.
template <class Value>
Valleys clearValleys(std::span<const Value> past, std::span<Value> after);

/// Filters those valleys out of samples that have the end in their middle.
template <class Value>
void filterOut(const Valleys& valleys, std::span<Value> samples);

} // namespace sidelobe
