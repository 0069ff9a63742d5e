#pragma once

#include "core/dsp/rotation/angle_fit.h"
#include "core/dsp/rotation/pulse_runs.h"

#include <cmath>
#include <map>
#include <optional>

namespace sidelobe {

/// Pulses that lack at the same place again and again, as a wheel's missing teeth do.
struct Notch {
    int64_t period = 0; ///< in pulses, with those that lack
    int64_t lacking = 0;
    auto operator<=>(const Notch&) const = default;
};

/// Pulses that were counted without a break, from 0.
struct Track {
    std::vector<CountedTime> points; ///< each is the mean of some pulses in a row
    Interval samples;
    int64_t lastNumber = 0;
    int64_t pulses = 0;
    int64_t extras = 0;
    /// Its time, weighted by how far each pulse missed its prediction, and by whether one lacked.
    double doubtfulSamples = 0;
    std::optional<int64_t> afterNotch; ///< the number of a pulse that follows one
};

/// Counts a stream of edges, in memory that does not grow with it.
class PulseTrain {
public:
    explicit PulseTrain(double pulsesPerTurn);

    void add(double edgeSample, double height);
    /// After the last edge.
    std::vector<Track> finish();
    /// The one that most of these tracks' turns have, if there is one.
    std::optional<Notch> notchOf(std::span<const Track> tracks) const;

private:
    void countEdges();
    void addRun(std::span<const TachoPulse> run);
    void append(const TachoPulse& pulse, int64_t stride);
    void closePoint();
    void thin();

    double pulsesPerTurn_;
    std::vector<double> edges_;
    std::vector<double> heights_;
    std::vector<Track> tracks_;
    size_t points_ = 0;
    size_t mostPoints_ = mostKnots;
    int64_t pulsesPerPoint_;
    CountedTime sum_;
    int64_t summed_ = 0;
    double lastPeriod_ = HUGE_VAL;
    int64_t lastAfterLack_ = 0;
    Notch lastLack_;
    std::map<Notch, int64_t> repeats_;
};

} // namespace sidelobe
