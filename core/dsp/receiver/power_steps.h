#pragma once

#include "core/dsp/receiver/waveform.h"

namespace sidelobe::receiver {

/// The times at which the power steps up or down, as it does at the ends of a burst, in order. Beyond `times`
/// the power is taken to be 0.
std::vector<double> powerSteps(const Waveform& waveform, Interval times);

double meanPower(const Waveform& waveform, Interval times);

} // namespace sidelobe::receiver
