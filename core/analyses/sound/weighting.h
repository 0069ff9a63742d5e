#pragma once

#include "core/analyses/measuring.h"
#include "core/analyses/spectral/bins.h"
#include "core/dsp/block_filter.h"

#include <string>

namespace sidelobe {

/// The bins under the frequency weighting "A", "C" or "Z" of IEC 61672-1, without DC.
Bins weighted(Bins bins, const std::string& weighting);

/// That weighting as a filter for the channel, or none for "Z". Throws if its rate is too low for one.
std::optional<BlockFilter> weightingFilter(const Measuring& measuring, const std::string& weighting);

/// Says so if the channel's decibels are no sound pressure levels.
void noteIfUncalibrated(Measuring& measuring);

} // namespace sidelobe
