#pragma once

// Inputs that have some frequencies only once, and perhaps near an end.

#include "core/analyses/cross/cross_frames.h"
#include "core/analyses/cross/outline.h"

namespace sidelobe {

/// If the input is flat at both ends at different levels, and the output is flat at the start. The range
/// holds no gap.
std::optional<Rest> restAboutStep(const ChannelPair& pair, SampleRange range, const Outline& input,
                                  const Outline& output, const Control& control);

std::optional<Rest> restAboutSweep(Backend& backend, const ChannelPair& pair, SampleRange range,
                                   const Outline& input, const AnalysisSettings& settings, JobReport& report,
                                   const Control& control);

} // namespace sidelobe
