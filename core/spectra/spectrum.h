#pragma once

#include "core/compute/backend.h"
#include "core/spectra/framing.h"
#include "core/spectra/missing.h"

namespace sidelobe {

struct Spectrum {
    Resolution resolution;
    Scale scale = Scale::Density;
    std::vector<double> levels; ///< linear, for each bin of resolution.axis
    int64_t averages = 0;
    int64_t skippedFrames = 0;
    JobReport report;
    Pool average = Pool::Mean;
};

/// The job of a Welch spectrum: one column of all frames on the grid, and a row for each bin. A max hold
/// takes the tail frame too.
Framing spectrumFraming(const Channel& channel, SampleRange range, const AnalysisSettings& settings);

/// Reads the result of that job.
Spectrum spectrumFrom(const Channel& channel, const Framing& framing, Scale scale,
                      const FramesResult& result);

/// The same, once cover() has completed the result.
Spectrum coveredSpectrumFrom(const Channel& channel, const Framing& framing, Scale scale,
                             const FramesResult& result, const Missing& missing);

/// The mean is Welch's estimate, and the min hold takes the same frames. The max hold covers every sample.
Spectrum computeSpectrum(Backend& backend, const Channel& channel, SampleRange range,
                         const AnalysisSettings& settings, const Control& control = {});

} // namespace sidelobe
