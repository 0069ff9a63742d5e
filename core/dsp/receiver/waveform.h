#pragma once

// Times are in input samples, and frequencies in cycles per input sample.

#include "core/base/interval.h"
#include "core/dsp/fourier.h"
#include "core/dsp/receiver/constellation.h"

#include <algorithm>

namespace sidelobe::receiver {

struct Tuning {
    double carrier = 0;
    double symbolRate = 0;
};

/// The power of a root-raised-cosine pulse, at an offset in symbol rates.
double raisedCosine(double offset, double rolloff);

/// The least size that is quick to transform.
int64_t quickSize(double least);

/// What the matched filter gives, at any time. It is a cubic spline with four knots or more to a symbol.
struct Waveform {
    Tuning tuning;
    double shift = 0;  ///< the frequency that was moved to 0, which is near the carrier
    double origin = 0; ///< the time of the first knot, and at which that shift has no phase
    double step = 1;   ///< between knots
    Complex dcGain;    ///< of the filter, for an offset of the input
    std::vector<std::complex<float>> knots;

    struct Point {
        Complex value;
        Complex slope;
    };
    Point at(double time) const;
    /// The knots that lie in that time.
    std::span<const std::complex<float>> knotsIn(Interval times) const;
};

inline Waveform::Point Waveform::at(double time) const {
    const double rate = 1 / step;
    const int64_t count = std::ssize(knots);
    const double place = std::min(std::max(1.0, (time - origin) * rate), double(count - 3));
    const auto index = int64_t(place);
    const double x = place - double(index);
    const Complex a = knots[index - 1];
    const Complex b = knots[index];
    const Complex c = knots[index + 1];
    const Complex d = knots[index + 2];
    const Complex linear = 0.5 * (c - a);
    const Complex square = 0.5 * (a + c) - b;
    const Complex cube = (1.0 / 6) * (d - a) + 0.5 * (b - c);
    return {b + (1.0 / 3) * square + x * (linear + x * (square + x * cube)),
            rate * (linear + x * (2.0 * square + 3 * x * cube))};
}

/// The spectrum of some samples, with silence around them.
class Piece {
public:
    /// `origin` is the time of the first sample. The filter may ring for `silence` samples.
    Piece(const Fourier& fourier, std::span<const std::complex<float>> samples, double origin,
          double silence);

    /// The equaliser's taps, if there are any, lie half a symbol apart about the middle one.
    Waveform filtered(Tuning tuning, double rolloff, std::span<const Complex> taps = {}) const;

private:
    Fourier fourier_;
    double origin_;
    std::vector<std::complex<float>> bins_;
};

} // namespace sidelobe::receiver
