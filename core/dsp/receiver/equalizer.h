#pragma once

#include "core/dsp/modal/normal_equations.h"
#include "core/dsp/receiver/tracking.h"

namespace sidelobe::receiver {

/// A linear filter with taps half a symbol apart, fitted to a run of symbols by least squares.
class Equalizer {
public:
    /// The waveform must not have been equalised. With no taps to start from, it starts as no filter.
    Equalizer(const Waveform& waveform, std::span<const double> ticks, std::vector<Complex> taps);

    const std::vector<Complex>& taps() const { return taps_; }
    /// How many about the middle are fitted. Few symbols allow only few.
    size_t fitted() const { return fitted_; }

    /// Opens a closed eye without decisions, by Godard's constant modulus.
    void open(const Constellation& constellation);
    /// Takes away what it can of the residuals. The track has a symbol for each tick.
    void refine(const Track& track);

private:
    std::span<const Complex> rowOf(size_t symbol) const;
    std::span<const Complex> fittedOf(std::span<const Complex> row) const;
    void cancel(std::span<const Complex> errors);

    std::vector<Complex> taps_;
    size_t fitted_;
    std::vector<Complex> rows_; ///< what each tap sees of each symbol
    modal::NormalEquations products_;
};

} // namespace sidelobe::receiver
