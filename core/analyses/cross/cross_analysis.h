#pragma once

// What the command and the window ask of two channels.

#include "core/analyses/cross/correlation.h"
#include "core/analyses/cross/cross_spectra.h"

namespace sidelobe {

struct CrossTask {
    ChannelPair pair;
    SampleRange range;
    AnalysisSettings settings;
    /// If so, the size, the RBW and the window of the settings do not count.
    bool choosesFrames = true;
    std::optional<double> maxLagSeconds;
    bool operator==(const CrossTask&) const = default;
};

/// Without the channels' means, and by default over half the selection.
Correlation seekDelay(Backend& backend, const CrossTask& task, const Control& control = {});

/// The correlation to show, with the delay of `sought`. With the user's frames it follows their length and
/// their detrending.
Correlation correlationToShow(Backend& backend, const CrossTask& task, Correlation sought,
                              const Control& control = {});

/// The delay matters only if the frames are chosen.
CrossSpectra crossSpectraFor(Backend& backend, const CrossTask& task, const std::optional<Delay>& delay,
                             const Control& control = {});

} // namespace sidelobe
