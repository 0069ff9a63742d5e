#pragma once

#include "core/compute/backend.h"
#include "core/compute/processor.h"

namespace sidelobe {

/// A source after a processor, which any back end can enter anywhere.
struct Processed {
    SampleSource source;
    std::vector<SamplesJob> jobs; ///< that it took to make
    JobReport report;             ///< of those
    bool metGaps = false;         ///< always false for a filter, whose results show them
};

/// A filter that soon forgets reads no samples here. Any other processor takes one pass over its input, for
/// the states at a bounded number of checkpoints.
Processed processed(Backend& backend, Processor processor, const SampleSource& input,
                    const Control& control = {});

/// The same with cells of this size, which is a power of two, and checkpoints whatever the filter.
Processed processedInCells(Backend& backend, Processor processor, const SampleSource& input,
                           int64_t cellSamples, const Control& control = {});

} // namespace sidelobe
