#pragma once

// DC is an offset, and never a carrier. Neither is its drift.

#include "core/measure/support/spectra.h"

namespace sidelobe {

/// Takes the pass again, without the selection's mean.
Pass withoutMean(Measuring& measuring, const Pass& pass);

/// The same, and without the drift of that. With --detrend given, it stays as it is.
Pass withoutDc(Measuring& measuring, Pass pass);

/// The same, if something in DC's lobe stands out from the frequencies beside it.
Pass withoutDcSpike(Measuring& measuring, Pass pass);

} // namespace sidelobe
