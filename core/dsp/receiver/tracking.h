#pragma once

#include "core/dsp/receiver/acquisition.h"

namespace sidelobe::receiver {

/// One symbol. Its value is the waveform's at that time, times the gain, turned back by the phase, and
/// without the track's offsets.
struct Symbol {
    double time = 0;
    double phase = 0;
    double gain = 1;
    Complex value;
    Complex balanced; ///< without the image too; the decision rests on it
    Complex dc;       ///< what an offset of 1 in the input gives here, but for the filter's gain
    Complex residual; ///< what neither the ideal point nor its image explains
    size_t point = 0; ///< the decision
};

/// Symbols in a row, with all that was fitted to them.
struct Track {
    std::vector<Symbol> symbols;
    Complex offset;     ///< at the carrier, against the constellation
    Complex dc;         ///< the input's own offset, after the filter
    Complex image;      ///< the share of each point's conjugate, which an imbalance of I and Q adds
    double misfit = 0;  ///< the mean power of the residuals
    double freedom = 0; ///< how many real numbers were fitted
    std::array<size_t, 2> spoilt{}; ///< how many trim() found at the front and at the back

    /// The means from the first symbol to the last.
    Tuning tuningIn(const Waveform& waveform) const;
};

/// A steady clock and carrier.
Track startTrack(const Waveform& waveform, std::span<const double> ticks, const Carrier& carrier);

/// Decides, and fits the track to the decisions by least squares, until it settles. The phase bends
/// every `span` symbols, and the clock and the gain a quarter as often.
void follow(Track& track, const Waveform& waveform, const Constellation& constellation, double span);

/// Drops the symbols at those ends that a ramp or a cut has spoilt. Says whether there were any.
bool trim(Track& track, bool front, bool back);

} // namespace sidelobe::receiver
