#pragma once

#include "core/analyses/cross/cross_results.h"
#include "core/analyses/measuring.h"

namespace sidelobe {

/// Fills in the result for one pair: its readings with their doubts, and the array and the panes of the view.
/// An array of spectra lies on `axis`.
void describeCross(Measuring& measuring, CrossOrigin origin, CrossSpectra spectra, Correlation correlation,
                   CrossView view, const FrequencyAxis& axis);

} // namespace sidelobe
