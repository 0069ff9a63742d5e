#pragma once

#include "core/compute/pool.h"

#include <cstddef>
#include <cstdint>

namespace sidelobe {

/// `batch` complex FFTs of length `size` (up to maxFftSize), one after another in memory, scaled as
/// numpy.fft. The numbers are pairs of floats or of doubles, as `precision` says.
struct TransformJob {
    int64_t size = 0;
    int64_t batch = 1;
    bool inverse = false;
    Precision precision = Precision::Single;

    size_t blockBytes() const { return size_t(size) * (precision == Precision::Single ? 8 : 16); }
    size_t bytes() const { return blockBytes() * size_t(batch); }
};

} // namespace sidelobe
