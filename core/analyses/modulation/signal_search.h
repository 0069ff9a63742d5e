#pragma once

#include "core/analyses/measuring.h"

namespace sidelobe {

/// Where the spectrum suggests a modulated signal, on the channel's axis.
struct SignalGuess {
    double carrierHz = 0;
    double symbolRateHz = 0;
};

/// The likelier first, by `carrier`, `symbol-rate`, `from` and `to`. It raises the doubts `clipped` and
/// `missing`.
std::vector<SignalGuess> guessSignals(Measuring& measuring, double rolloff);

} // namespace sidelobe
