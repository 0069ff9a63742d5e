#pragma once

#include "core/io/support/input.h"

namespace sidelobe::io {

/// A longer gap is not filled with invented samples.
constexpr int bridgedSteps = 16;

struct EvenGrid {
    double firstSeconds = 0;
    double rateHz = 1;
    int64_t count = 0;
    double longestBridgeSeconds = 0;
};

/// Interpolates the values, which were taken at `seconds`, into the cache.
SampleSource resampled(Input& input, const SampleSource& seconds, const SampleSource& values,
                       const EvenGrid& grid);

} // namespace sidelobe::io
