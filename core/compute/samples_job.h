#pragma once

#include "core/compute/pool.h"
#include "core/compute/summary.h"
#include "core/signal/sample_source.h"

namespace sidelobe {

/// `count` samples of a source from `first` on: their values, with I and Q in turn, or their summary.
struct SamplesJob {
    SampleSource source;
    int64_t first = 0;
    int64_t count = 0;
    Precision precision = Precision::Single; ///< of the filters' FFTs; all else is in double
    bool summarise = false;
    /// For jobs that follow one another through one source: a place where a back end may keep its work.
    std::shared_ptr<void>* kept = nullptr;

    size_t resultSize() const { return summarise ? size_t(summary::Fields) : size_t(count * source.parts()); }
};

/// Throws std::invalid_argument unless the job stays inside its channel, and the recipe keeps its rules.
void validate(const SamplesJob& job);

} // namespace sidelobe
