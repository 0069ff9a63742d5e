#pragma once

#include "core/analyses/keying/keyed_bursts.h"
#include "core/dsp/timing/line_codes.h"

namespace sidelobe {

/// The demodulated signal of every burst, with its threshold and its grid.
PlotPane demodulatedPane(const Measuring& measuring, std::span<const KeyedBurst> bursts);

/// A row for each burst, with its bits under those of the first that is like it.
PlotPane repeatsPane(std::span<const std::string> bits, std::span<const Repeat> repeats);

} // namespace sidelobe
