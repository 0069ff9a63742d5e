#pragma once

#include "core/compute/backend.h"

namespace sidelobe {

/// The most error that an FFT of this size may show. docs/accuracy.md defines the measure.
double errorLimit(int64_t size, Precision precision);

/// How far a result lies from its double-precision reference, at the worst place.
struct CrossCheck {
    double error = 0; ///< infinite if only one side is NaN, or if they pooled different frames
    double limit = 0;
    size_t output = 0;
    int64_t column = 0; ///< or the block of a transform
    int64_t row = 0;

    bool agrees() const { return error <= limit; }
    /// Keeps whichever is worse for its limit.
    void keepWorst(const CrossCheck& other);
};

/// A frames job's result in double precision, with the yardstick of its errors.
struct FramesReference {
    FramesResult result;
    /// For each output and column, the root of the summed power before detrending.
    std::vector<std::vector<double>> rootPower;

    /// |sqrt(power) - sqrt(reference)| / rootPower, for one cell.
    double error(size_t output, int64_t column, int64_t row, double power) const;
};

FramesReference computeReference(Backend& reference, const FramesJob& job, const Control& control = {});

/// Holds every cell, frame count and envelope value of `data` to the reference.
CrossCheck checkFrames(const FramesJob& job, std::span<const double> data, const FramesReference& reference);

/// Transforms `in` on `reference` in double, and holds each block of `out` to that by its relative L2 error.
CrossCheck checkTransform(Backend& reference, const TransformJob& job, const std::byte* in,
                          const std::byte* out, const Control& control = {});

} // namespace sidelobe
