#pragma once

#include "core/base/figure.h"
#include "core/spectra/peaks.h"
#include "core/view/spectra.h"

namespace sidelobe {

/// A spectrum as it is drawn.
struct Trace {
    std::string name;
    std::string reference; ///< what 0 dB means; only traces that agree in it can be subtracted
    FrequencyAxis axis;
    std::vector<float> levelsDb; ///< NaN where there is none
    /// Of a frozen trace, if that is known: whether its axis is in Hz or in cycles per sample.
    std::optional<bool> hasRate;

    /// Whether its frequencies can lie on the axis of that channel.
    bool suits(const Channel& channel) const { return !hasRate || *hasRate == channel.rateHz.has_value(); }
    /// Interpolated between bins; NaN outside them.
    double levelAt(double frequencyHz) const;
    bool operator==(const Trace&) const = default;
};

Trace traceOf(std::string name, const Spectrum& spectrum, const LevelReference& reference);

/// For a figure, in that colour.
PlotTrace plotTraceOf(const Trace& trace, int colour = 0);

/// `trace` less `other`, at the frequencies of `trace`.
Trace differenceOf(const Trace& trace, const Trace& other);

/// The levels that a plot should hold: all but silence and, unless `whole`, a few deep notches. None if there
/// are no others.
std::optional<Interval> extentOf(const Trace& trace, bool whole = false);

struct TracePoint {
    double frequencyHz = 0;
    double levelDb = 0;
};

/// The lowest and the highest bin under each pixel, in order, and one bin beyond each end.
std::vector<TracePoint> outlineOf(const Trace& trace, std::span<const double> pixelEdgesHz);

/// The highest bin within these frequencies, or the nearest if there is none.
int64_t highestBin(const Trace& trace, Interval frequenciesHz);

/// The peak that is reached by climbing from the highest bin within these frequencies.
Peak peakNear(const Spectrum& spectrum, const Trace& trace, Interval frequenciesHz);

} // namespace sidelobe
