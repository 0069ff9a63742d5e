#pragma once

#include "core/compute/recipe.h"

// Linear-phase filters, with their delay removed. Frequencies are in cycles per sample.

namespace sidelobe {

/// A windowed-sinc filter that passes `low` to `high` between transitions of `width`, which lie outside.
struct BandFilter {
    double low = 0;
    double high = 0;
    double width = 0;
    double rejectionDb = 90;
    bool mirrored = false; ///< also passes the band's negative frequencies, which makes the taps real
    bool inverted = false; ///< stops what it would pass, and passes the rest

    /// Odd. It is a double since it may be far more than can be designed.
    double tapCount() const;
};

ConvolveStep designBand(const BandFilter& filter);

/// Resamples by up / down. Frequencies are per input sample; it keeps up to `pass` and stops from `stop`.
ResampleStep designResampler(int64_t up, int64_t down, double pass, double stop, double rejectionDb);

/// Gives the signal `shift` samples after each of its own: a windowed sinc, which is true to 0.001 dB up to
/// 0.488, or one tap for a whole shift.
ConvolveStep designShift(double shift);

/// The closest ratio whose two terms fit a Polyphase.
std::array<int64_t, 2> nearestRatio(double ratio);

// These two are exact for polynomials, and within 0.005 dB up to 0.4.

/// Turns the differences x[n + 1] - x[n] into the slope at n.
ConvolveStep designSlopeFromDifferences();
/// Gives the area under the signal from n to n + 1.
ConvolveStep designAreaOfStep();

} // namespace sidelobe
