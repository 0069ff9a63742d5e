#pragma once

// Which of many channels is the odd one.

#include "core/view/tile.h"
#include "core/view/trace.h"

namespace sidelobe {

/// At each frequency of the first trace, the median level of those in its unit.
Trace medianTrace(std::span<const Trace* const> traces);

/// For each trace, where it stands out most from those of its unit and axis, by the method of a batch. Both
/// numbers are NaN if it does not. `averages` are the independent ones of each.
std::vector<TracePoint> oddPointsOf(std::span<const Trace* const> traces, std::span<const double> averages,
                                    const Window& window);

/// A column for each bin of `axis`, or for a few, with its edges in Hz. Trace n is the row from -n - 1 to -n.
/// With a `median`, the cells hold the distance from that.
std::unique_ptr<Tile> mapOf(std::span<const Trace* const> traces, const FrequencyAxis& axis,
                            const Trace* median);

} // namespace sidelobe
