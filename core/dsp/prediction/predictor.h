#pragma once

// Linear prediction. `Value` is double or Complex.

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

namespace sidelobe {

using Complex = std::complex<double>;

/// Unlike std::conj, it keeps a real number real.
inline double conjugate(double value) {
    return value;
}

inline Complex conjugate(Complex value) {
    return std::conj(value);
}

/// Samples that lie as I and Q in turn, if Value is Complex.
template <class Value>
std::span<Value> samplesIn(std::span<double> values) {
    return {reinterpret_cast<Value*>(values.data()), values.size_bytes() / sizeof(Value)};
}

template <class Value>
double energyOf(std::span<const Value> samples);

/// Guesses a sample from those before it.
template <class Value>
struct Predictor {
    /// The error of a guess is the sum of these times as many samples, of which the last is the one guessed.
    std::vector<Value> taps{1};
    double errorPower = 0;

    /// Burg's method, whose predictions never grow without bound. Silence gives an order of 0.
    static Predictor fit(std::span<const Value> samples, int64_t order);

    int64_t order() const { return std::ssize(taps) - 1; }
    /// The error in the sample at that index, which is at least order().
    Value errorAt(std::span<const Value> samples, int64_t index) const;
    /// What follows `past`, which holds at least order() samples.
    std::vector<Value> after(std::span<const Value> past, int64_t count) const;
    /// What came before `future`, which holds as many.
    std::vector<Value> before(std::span<const Value> future, int64_t count) const;
};

} // namespace sidelobe
