#pragma once

#include "core/dsp/scale.h"
#include "core/signal/recording.h"

namespace sidelobe {

/// What to take from toDecibels() for the channel's reference: 0 if it has none. A tone whose RMS value is
/// the reference then reads 0 dB on the amplitude scale too.
double referenceDb(const Channel& channel, Scale scale);

/// Such as "dBV" or "dB SPL/Hz", or without a reference "dB re 1 V²/Hz".
std::string decibelUnit(const Channel& channel, Scale scale);

} // namespace sidelobe
