#pragma once

// The steps from two channels to their spectra.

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
};

/// Without the channels' means, and by default over half the selection.
Correlation seekDelay(Backend& backend, const CrossTask& task, const Control& control = {});

/// The correlation to show, with the delay of `sought`. With the user's frames it follows their length and
/// their detrending.
Correlation correlationToShow(Backend& backend, const CrossTask& task, Correlation sought,
                              const Control& control = {});

/// Those that are given. The scale is a density or a power, and the precision double by default.
AnalysisSettings crossSettings(const Given& given, double overlap);

/// The delay matters only if the frames are chosen.
CrossFrames framesFor(Backend& backend, const CrossTask& task, const std::optional<Delay>& delay,
                      JobReport& report, const Control& control = {});

CrossSpectra crossSpectraFor(Backend& backend, const CrossTask& task, const CrossFrames& frames,
                             const Control& control = {});

/// Whether frames of that kind give the samples near an end of the range less weight than the others.
bool slightsEnds(const Resolution& resolution, SampleRange range);

/// The same spectra with every sample counted. None if they count them already.
std::optional<CrossSpectra> crossSpectraWithEnds(Backend& backend, const CrossTask& task,
                                                 const CrossSpectra& spectra, const Control& control);

} // namespace sidelobe
