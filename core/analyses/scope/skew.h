#pragma once

#include "core/analyses/scope/edge_timing.h"

namespace sidelobe {

/// A selection of a real channel of the call, without what is missing at its ends.
Measuring measuringOfEdges(const Call& call, size_t index, SampleRange range);

/// Adds the readings that tell how long after those of the other channel these edges come.
void addSkews(const Call& call, Measuring& measuring, size_t other, const EdgeTiming& timing);

} // namespace sidelobe
