#pragma once

#include "core/spectra/spectrum.h"

namespace sidelobe {

/// An offset is large if all else has less than this share of its power. A spectrum under a large offset is
/// taken in double precision.
inline constexpr double largeOffsetShare = 1e-3;

/// The bins that an offset reaches, and so many more on each side.
SampleRange offsetBins(const Resolution& resolution, int64_t more = 0);

/// The power of the other rows as a share of that of the offset's, or infinity if there is no telling them
/// apart.
double shareBesideOffset(std::span<const double> levels, Scale scale, SampleRange offsetRows);

/// The least such share among some spectra in a row, each with `rows` that share out the resolution's bins.
double shareBesideOffset(const Resolution& resolution, Scale scale, std::span<const double> levels,
                         int64_t rows);

bool hasLargeOffset(const Spectrum& spectrum);

/// computeSpectrum(), taken again in double precision under a large offset.
Spectrum computeCleanSpectrum(Backend& backend, const Channel& channel, SampleRange range,
                              AnalysisSettings settings, const Control& control);

} // namespace sidelobe
