#pragma once

// Filters for samples that come in order. They give only outputs that rest on real samples alone, and may
// reject far more than the calculator's. Frequencies are in cycles per input sample.

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

namespace sidelobe {

/// A low-pass that keeps one output in `factor`.
class Decimator {
public:
    Decimator(int64_t factor, double pass, double stop, double rejectionDb);

    /// The outputs that these samples complete. They last until the next call.
    std::span<const std::complex<double>> push(std::span<const std::complex<double>> samples);

    int64_t factor() const { return factor_; }
    /// The input sample at whose time the first output lies.
    int64_t delay() const { return delay_; }
    int64_t outputsOf(int64_t inputs) const;

private:
    int64_t factor_;
    int64_t delay_;
    std::vector<double> taps_; ///< the first half, with half of the middle one
    std::vector<std::complex<double>> waiting_;
    std::vector<std::complex<double>> outputs_;
};

/// Moves `center` to 0, keeps `pass` on either side, stops all from `stop`, and lowers the rate by a whole
/// factor as far as nothing folds. With `stop` at half the rate or above, it only moves.
class Downconverter {
public:
    Downconverter(double center, double pass, double stop, double rejectionDb);

    /// Takes I and Q in turn, or real samples, whose sines then have half of their amplitude. The outputs
    /// last until the next call, and no longer than the values.
    std::span<const std::complex<double>> push(std::span<const double> values, bool complex);

    int64_t factor() const { return factor_; }
    /// The input sample at whose time the first output lies.
    int64_t delay() const { return delay_; }
    int64_t outputsOf(int64_t inputs) const;

private:
    double center_;
    double turns_ = 0; ///< of the oscillator at the next sample
    int64_t factor_ = 1;
    int64_t delay_ = 0;
    std::vector<std::complex<double>> oscillator_;
    std::vector<std::complex<double>> mixed_;
    std::vector<Decimator> stages_;
};

/// Without the operator's care for infinities, which is slow.
template <class Real>
std::complex<Real> product(std::complex<Real> a, std::complex<Real> b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

} // namespace sidelobe
