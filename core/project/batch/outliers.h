#pragma once

// The rows of a batch that stand out, in their spectra or in a number.

#include "core/project/batch/summary.h"

namespace sidelobe {

/// Compares the gathered rows, and marks those that stand out. `threads` is 0 for all cores.
void findOutliers(Summary& summary, const ResultStore& store, int threads, const Control& control);

/// The rows of a kind that lie far from the others in one column, the farthest first.
std::vector<uint32_t> outliersOf(const Summary& summary, const ChannelKind& kind, size_t column);

/// The outliers among these rows: first those whose spectra stand out, the farthest first.
std::vector<uint32_t> oddestOf(const Summary& summary, std::vector<uint32_t> rows);

} // namespace sidelobe
