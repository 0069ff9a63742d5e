#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

/// The same samples as `source`, with a supplier that has `backend` compute them and no recipe.
SampleSource samplesFrom(Backend& backend, const SampleSource& source, Precision precision,
                         const std::stop_token& stop = {});

/// A derived source whose supplier is that of samplesFrom(), so that a BlockReader can read it.
SampleSource readableOn(Backend& backend, SampleSource source, Precision precision);

/// For a reader that goes through a source in order, up to `end`. If a back end computes the samples, they
/// come through a SampleStream, as one of `streams`.
SampleSource readInOrder(SampleSource source, int64_t end, const std::stop_token& stop = {}, int streams = 1);

} // namespace sidelobe
