#pragma once

#include "core/analyses/cross/correlation.h"
#include "core/analyses/cross/cross_frames.h"

namespace sidelobe {

/// The frames that fit two channels, as docs/cross.md describes. Of the settings, it replaces the size, the
/// RBW and the window. The report gets the work that it took.
CrossFrames chooseFrames(Backend& backend, const ChannelPair& pair, SampleRange range,
                         const AnalysisSettings& settings, const std::optional<Delay>& delay,
                         JobReport& report, const Control& control = {});

} // namespace sidelobe
