#pragma once

// Which of many channels is the odd one.

#include "core/view/tile.h"
#include "core/view/trace.h"

namespace sidelobe {

/// At each frequency of the first trace, the median level of those in its unit.
Trace medianTrace(std::span<const Trace* const> traces);

/// Where a difference lies furthest from 0, either way. Its level is NaN if it has none.
TracePoint furthestOf(const Trace& difference);

/// A column for each bin of `axis`, or for a few, with its edges in Hz. Trace n is the row from -n - 1 to -n.
/// With a `median`, the cells hold the distance from that.
std::unique_ptr<Tile> mapOf(std::span<const Trace* const> traces, const FrequencyAxis& axis,
                            const Trace* median);

} // namespace sidelobe
