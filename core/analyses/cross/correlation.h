#pragma once

#include "core/analyses/cross/channel_pair.h"
#include "core/compute/backend.h"

#include <complex>

namespace sidelobe {

inline constexpr int64_t maxCorrelationLag = int64_t(1) << 21;

/// Where a correlation is strongest.
struct Delay {
    double samples = 0; ///< positive if the output comes after the input
    std::complex<double> coefficient;
    /// The magnitude of the next highest peak, as a share of this one's.
    double rival = 0;
    /// Whether it is that of the correlation without the tones, which hid it.
    bool underTones = false;

    bool ambiguous() const { return rival > 0.9; }
    bool isLone() const { return rival <= 0.5; }
};

struct Correlation {
    SampleRange range;
    int64_t maxLag = 0;
    /// For each lag from -maxLag to maxLag, the sum of conj(x[n]) y[n + lag] over the root of both channels'
    /// energies. The sum is that of scipy.signal.correlate(y, x).
    std::vector<std::complex<double>> coefficients;
    std::optional<Delay> delay; ///< none if a channel is silent
    std::string doubt;          ///< why the delay may be wrong, if it may
    JobReport report;
};

/// Over the whole range, with no window, up to a lag that is cut to the range's length. A sample that is NaN
/// or infinite in either channel counts as 0 in both. Throws ErrorKind::Usage past maxCorrelationLag.
Correlation computeCorrelation(Backend& backend, const ChannelPair& pair, SampleRange range, int64_t maxLag,
                               bool removeMean, const Control& control = {});

/// The lag in samples for a time of the user's or, without one, the fallback within maxCorrelationLag.
int64_t maxLagFor(const ChannelPair& pair, std::optional<double> seconds, int64_t fallback);

/// The highest magnitude of the band-limited curve through an odd number of values, whose middle one is lag
/// 0.
Delay findDelay(std::span<const std::complex<double>> coefficients);

/// The one clear peak or burst of ringing that is left, if any, once hum, drift and other narrow parts are
/// cut down to the level of the frequencies about them. `samples` is how many went into the correlation.
std::optional<Delay> delayUnderTones(Backend& backend, std::span<const std::complex<double>> coefficients,
                                     int64_t samples, JobReport& report, const Control& control);

} // namespace sidelobe
