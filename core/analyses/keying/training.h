#pragma once

#include "core/analyses/keying/keyed_runs.h"

namespace sidelobe {

/// What the user has said of the keying.
struct KeyingHints {
    std::optional<bool> isFsk;
    std::optional<double> period; ///< in samples
};

/// How to read the keyed signals of a tuning.
struct Training {
    std::unique_ptr<Demodulator> demodulator;
    Slicing slicing;         ///< its period is 0 if nothing is keyed
    bool isKeyed = false;    ///< whether the probe showed that modulation and a clock
    bool seemsOther = false; ///< whether what is read as FSK has long pauses, or hardly any shift
    /// Whether no run is longer than four symbols, as under a line code.
    bool hasShortRuns = false;
};

/// Finds the modulation, the usual symbol and the smoothing, by trying them on a probe.
Training train(Measuring& measuring, const Tuning& tuning, const KeyingHints& hints);

} // namespace sidelobe
