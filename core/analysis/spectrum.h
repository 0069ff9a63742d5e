#pragma once

#include "core/analysis/framing.h"
#include "core/compute/backend.h"

namespace sidelobe {

struct Spectrum {
    Resolution resolution;
    Scale scale = Scale::Density;
    std::vector<double> levels; ///< linear, for each bin of resolution.axis
    int64_t averages = 0;
    int64_t skippedFrames = 0;
    Report report;
    Pool average = Pool::Mean;
};

/// The job of a Welch spectrum: one column of all frames on the grid, and a row for each bin.
Framing spectrumFraming(const Channel& channel, SampleRange range, const AnalysisSettings& settings);

/// Reads the result of that job.
Spectrum spectrumFrom(const Channel& channel, const Framing& framing, Scale scale,
                      const FramesResult& result);

Spectrum computeSpectrum(Backend& backend, const Channel& channel, SampleRange range,
                         const AnalysisSettings& settings, const Control& control = {});

} // namespace sidelobe
