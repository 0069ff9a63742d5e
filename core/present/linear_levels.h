#pragma once

#include "core/analyses/result.h"

namespace sidelobe {

/// Turns the decibels of one of a result's panes into the channel's unit, or into a gain. Other ratios stay
/// as they are. A power becomes its RMS value, and an image keeps its colours.
void makeLinear(PlotPane& pane, const Result& result);

} // namespace sidelobe
