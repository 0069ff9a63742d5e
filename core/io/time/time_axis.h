#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace sidelobe::io {

/// What a column of time stamps says about the sampling. Times are in seconds.
struct Timing {
    /// Between the gaps. Nothing if time never advances.
    std::optional<double> rateHz;
    double first = 0;
    double last = 0;
    int64_t firstRow = 0; ///< that has a stamp
    int64_t lastRow = 0;
    int64_t gapCount = 0;
    int64_t backwardSteps = 0;
    /// The range of the steps that are not gaps.
    double leastStep = 0;
    double mostStep = 0;
    /// The largest distance of a stamp from the even grid, if there are no gaps.
    double deviation = 0;
    /// The stamps are uneven only because they were rounded to this; otherwise 0.
    double roundedTo = 0;
    /// If there is also the reading that a sample came at every `roundedTo`: how many were then dropped.
    int64_t maybeDropped = 0;

    bool jitters() const;
    bool isEven() const { return rateHz && gapCount == 0 && backwardSteps == 0 && !jitters(); }
    /// That other reading.
    Timing withDrops() const;
};

/// Drops the digits that are only the noise of arithmetic, so that 1 ms gives exactly 1 kHz.
double tidiedRate(double rateHz);

/// Takes a column of any length in order, in constant memory.
class TimeAxis {
public:
    /// A stamp that is not finite belongs to a sample whose time is unknown.
    void add(std::span<const double> seconds);
    Timing timing() const;
    /// The samples up to the last one with a stamp.
    int64_t stampedCount() const { return latest_.index + 1; }

    struct Stamp {
        int64_t index = -1;
        double seconds = 0;
    };

private:
    struct Steps {
        int64_t count = 0;
        double sum = 0;
        double least = 0;
        double most = 0;
        void add(const Steps& other);
    };

    Steps stepsWithin(double above, double below) const;
    double medianForwardStep() const;
    double gapThreshold(std::span<const Stamp> stamps, double median) const;

    std::map<uint64_t, Steps> histogram_; ///< 16 bins an octave
    std::vector<Stamp> kept_;             ///< an even choice of the stamps
    int64_t keepEvery_ = 1;
    int64_t count_ = 0;
    Stamp latest_;
    double longestStep_ = 0;
};

} // namespace sidelobe::io
