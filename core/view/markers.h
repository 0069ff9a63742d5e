#pragma once

#include "core/view/trace.h"

namespace sidelobe {

struct Marker {
    enum class Kind { Placed, Harmonic, Sideband };
    Kind kind = Kind::Placed;
    int number = 0; ///< from 1; the order of a harmonic; negative for a lower sideband
    TracePoint point;
};

/// The interpolated peak within a bin of this frequency, or else the level of the trace there.
TracePoint readNear(const Spectrum& spectrum, const Trace& trace, const LevelReference& reference,
                    double frequencyHz);

/// Reads the placed markers, and then the harmonics and sidebands of the last one that lie within the trace.
/// The harmonics of a complex signal are counted from its centre frequency.
std::vector<Marker> readMarkers(const Spectrum& spectrum, const Trace& trace, const LevelReference& reference,
                                std::span<const double> placedHz, bool harmonics,
                                std::optional<double> sidebandHz);

enum class PeakStep { Highest, NextLower, Left, Right };

/// The frequency of the peak that a marker steps to, of peaks that are listed strongest first.
std::optional<double> stepToPeak(std::span<const Peak> peaks, TracePoint from, double binHz, PeakStep step,
                                 const std::function<double(const Peak&)>& levelDb);

} // namespace sidelobe
