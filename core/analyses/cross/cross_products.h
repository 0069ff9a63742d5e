#pragma once

#include "core/analyses/cross/cross_spectra.h"

namespace sidelobe {

/// The three spectra over the frames of Welch's method, with their resolution, range and counts. A frame with
/// NaN or infinity in either channel is left out.
CrossSpectra poolCrossProducts(Backend& backend, const ChannelPair& pair, SampleRange range,
                               AnalysisSettings settings, const Control& control);

} // namespace sidelobe
