#pragma once

#include "core/dsp/prediction/predictor.h"

namespace sidelobe {

/// How many samples of the past ringOutOf() can use.
inline constexpr int64_t ringOutPast = 8192;

/// How `past` rings out, faded to nothing, or cut off after `reach` samples. That is the second half of the
/// result. The first half leads smoothly into it, and holds nothing else of the past. It is empty if a plain
/// cut spreads least.
template <class Value>
std::vector<Value> ringOutOf(std::span<const Value> past, int64_t reach);

} // namespace sidelobe
