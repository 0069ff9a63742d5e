#pragma once

#include "core/project/batch/summary.h"

namespace sidelobe {

/// Holds the stored spectrum of each row to those of the rows that are like it, and notes what comes of that
/// in the summary. It keeps only a sample of them in memory. `threads` is 0 for all cores.
void compareSpectra(Summary& summary, const ResultStore& store, int threads, const Control& control);

} // namespace sidelobe
