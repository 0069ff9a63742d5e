#pragma once

#include "core/signal/recording.h"

namespace sidelobe::io {

/// A row this close to a sample of the grid is that sample.
inline constexpr double nearness = 1e-5;
/// In steps. Across a wider one, only the signal's own spectrum tells what lies between the rows.
inline constexpr double widestStep = 1.7;

/// The `samples` of an even grid, from rows that lie at `places` on it and have every `stride`th of `values`.
/// Lost rows are filled in, and cells without a value stay missing.
std::vector<double> gridSamples(std::span<const double> places, const double* values, size_t stride,
                                double samplesPerStep, SampleRange samples);

} // namespace sidelobe::io
