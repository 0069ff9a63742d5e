#pragma once

#include "core/compute/recipe.h"

// What a cross-check holds a source to whose step is a ProcessStep.

namespace sidelobe {

/// The samples of its input that plainlyProcessed() reads for a range.
IndexRange plainRangeOf(const SampleSource& source, IndexRange range);

/// The values of a range, one sample after another in long double. The run starts before the range and is
/// never started again, so a wrong checkpoint or a warm-up that is too short shows. Its input must be
/// readable.
std::vector<double> plainlyProcessed(const SampleSource& source, IndexRange range);

/// How large a number of the state can be for samples of at most 1.
double stateScale(const ProcessStep& step, int index);

} // namespace sidelobe
