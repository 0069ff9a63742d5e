#pragma once

#include "core/base/figure.h"
#include "core/compute/backend.h"
#include "core/signal/recording.h"

#include <array>

namespace sidelobe {

/// The ranges of two real channels that were sampled together within `selected` of the first, or twice that
/// range of a complex one. `y` may be null, and starts `laterSeconds` after `x`. Throws ErrorKind::Usage if
/// they make no pairs.
std::array<SampleRange, 2> pairedRanges(const Channel& x, const Channel* y, double laterSeconds,
                                        SampleRange selected);

/// How many of `count` pairs of samples fall into each cell, on a logarithmic scale. The pairs are those of
/// two real channels from these samples on, or I and Q of `x` if it is complex. The axes have no labels.
PlotImage scatterOf(const Channel& x, int64_t firstX, const Channel& y, int64_t firstY, int64_t count,
                    const Control& control);

} // namespace sidelobe
