#pragma once

#include "core/compute/frames_result.h"
#include "core/spectra/selection.h"
#include "core/spectra/settings.h"

namespace sidelobe {

/// The frequencies of the bins, ascending. Without a rate, they are in cycles per sample.
struct FrequencyAxis {
    double centerHz = 0; ///< of bin `centerBin`
    int64_t centerBin = 0;
    double stepHz = 1;
    int64_t bins = 0;

    double at(double bin) const { return centerHz + (bin - double(centerBin)) * stepHz; }
    double binAt(double frequencyHz) const { return (frequencyHz - centerHz) / stepHz + double(centerBin); }
    bool operator==(const FrequencyAxis&) const = default;
};

/// How a selection is cut into frames, once the settings have met its length and rate.
struct Resolution {
    int64_t size = 0;
    int64_t hop = 0;
    double rbwHz = 0; ///< the window's equivalent noise bandwidth
    FrequencyAxis axis;
    Window window;
    bool complex = false;
    Precision precision = Precision::Double;
};

/// What every analysis that rests on frames starts from.
struct Framing {
    Resolution resolution;
    /// Complete but for its outputs. The grid starts at the selection, and has a tail frame that ends with
    /// the selection unless the last frame on the grid does.
    FramesJob job;
};

/// The size that the settings ask for. A shorter selection is one frame.
int64_t frameSizeFor(const AnalysisSettings& settings, double rateHz);

/// From one frame to the next. A negative overlap leaves samples between them.
int64_t hopFor(int64_t size, double overlap);

Framing frame(const Channel& channel, SampleRange range, const AnalysisSettings& settings);

/// Turns the powers of a job from frame() into levels on `scale`.
void powersToLevels(std::span<double> values, Scale scale);

/// Warns of frames that were left out for NaN or infinity, and throws if that was all of them.
void accountForSkipped(const Channel& channel, int64_t frames, int64_t pooled, JobReport& report);

} // namespace sidelobe
