#pragma once

#include "core/analyses/measuring.h"
#include "core/spectra/missing.h"

namespace sidelobe {

/// For each bin, the power that the errors of prediction may put into a frame that reaches over an end. That
/// shows where noise has a deep and narrow notch, as near DC after AC coupling. It is found by pretending
/// that the signal ends in several other places.
std::vector<double> endErrorsOf(Measuring& measuring, FramesJob job, const Missing& missing);

} // namespace sidelobe
