#pragma once

#include "core/io/support/input.h"

#include <functional>

namespace sidelobe::io {

/// A column of stamps, mended so that each row has one and time never starts again.
struct Stamps {
    const Input& input;
    SampleSource seconds;
    double stepSeconds = 1; ///< roughly
    /// A longer step back means that the clock was set, and the rows go on straight after it.
    double resetSteps = 32;

    int64_t count() const { return seconds.sampleCount(); }
    /// Hands over the seconds since the first row, in order. A row without a stamp, or with one that is far
    /// from both neighbours, follows the one before it. Returns how often the clock was set back.
    int64_t forEach(const std::function<void(double)>& use) const;
    /// The first `rows` alone.
    Stamps first(int64_t rows) const;
};

} // namespace sidelobe::io
