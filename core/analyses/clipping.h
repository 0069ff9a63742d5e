#pragma once

#include "core/analyses/measuring.h"
#include "core/spectra/extremes.h"

namespace sidelobe {

/// Raises the doubts `clipped` and `dead`, for the channel and for those that it was derived from.
void checkExtremes(Measuring& measuring, const Extremes& extremes);

/// The same, in a pass of its own over the selection.
void checkExtremes(Measuring& measuring);

/// That, and a search for missing samples.
void checkSamples(Measuring& measuring);

/// checkSamples() for one more channel of the call's scope, over the time of `joint`, which gets the doubts.
void checkSamplesOf(const Call& call, size_t index, Measuring& joint);

/// Raises the doubt `dead` alone, and returns whether it did. It reads only as far as the first change.
bool checkDead(Measuring& measuring, const Channel& channel, SampleRange range);

} // namespace sidelobe
