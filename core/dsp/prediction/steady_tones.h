#pragma once

#include "core/compute/control.h"
#include "core/dsp/prediction/predictor.h"

namespace sidelobe {

/// How many frame lengths of the past steadyTonesOf() can use.
inline constexpr int64_t steadyFramesOfPast = 8;

/// The steady tones of `past`, from `reach` samples before its end to as many after it. Each bin of a
/// spectrogram is predicted on its own, so they may be any number, and about a bin of `frameSize` apart.
/// `past` holds at least eight such frames, and their size is a power of two.
template <class Value>
std::vector<Value> steadyTonesOf(std::span<const Value> past, int64_t frameSize, int64_t reach,
                                 const Control& control);

} // namespace sidelobe
