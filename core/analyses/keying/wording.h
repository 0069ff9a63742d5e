#pragma once

#include "core/analyses/keying/demodulator.h"

// What the results of bits and pulses share.

namespace sidelobe {

/// Such as "0 s to 2 s, envelope of 433.8 MHz to 434 MHz".
std::string listeningText(const Measuring& measuring, const Demodulator& demodulator);

/// The RMS level of a carrier with that amplitude, or the height of a trace above the floor.
double decibelsOfAmplitude(const Measuring& measuring, const Demodulator& demodulator, double amplitude,
                           double floor);

/// Raises a doubt if a real channel was taken for a carrier, but has only so many cycles in a pulse or
/// symbol.
void checkCarrier(Measuring& measuring, const Tuning& tuning, double cycles);

/// A time that is shown to a tenth of a sample or so.
Quantity instant(const Measuring& measuring, const std::string& key, const std::string& label);

/// A frequency of the axis, shown to a millionth of the rate or so.
Quantity carrierFrequency(const Measuring& measuring, const std::string& key, const std::string& label);

} // namespace sidelobe
