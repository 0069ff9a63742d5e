#pragma once

// DC is an offset, and never a carrier. Neither is its drift.

#include "core/analyses/spectral/spectra.h"

namespace sidelobe {

/// Takes the pass again, without the selection's mean.
TakenSpectrum withoutMean(Measuring& measuring, const TakenSpectrum& pass);

/// The same, and without the drift of that. With --detrend given, it stays as it is.
TakenSpectrum withoutDc(Measuring& measuring, TakenSpectrum pass);

/// The same, if something in DC's lobe stands out from the frequencies beside it.
TakenSpectrum withoutDcSpike(Measuring& measuring, TakenSpectrum pass);

} // namespace sidelobe
