#pragma once

#include "core/spectra/missing.h"

namespace sidelobe {

/// The same samples with these holes bridged, as a recipe that any back end can filter. What it predicts lies
/// in a temporary file. `missing` is what was found in `range`.
SampleSource bridgedSource(const SampleSource& source, SampleRange range, const Missing& missing,
                           const Control& control = {});

} // namespace sidelobe
