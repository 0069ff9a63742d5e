#pragma once

#include "core/analyses/cross/cross_analysis.h"
#include "core/analyses/cross/cross_view.h"
#include "core/analyses/spectral/spectrum_results.h"

namespace sidelobe {

/// What a result of two channels was computed from.
struct CrossOrigin : CrossTask {
    Path inputFile;
    Path outputFile;
};

// `view` is any but the correlation, and `decibels` is relative to one unit.

/// Frequency, magnitude, phase in radians and coherence. The cross spectrum has both channels' own after
/// them.
Table crossTable(const CrossOrigin& origin, const CrossSpectra& spectra, CrossView view, bool decibels);
/// The lag, and the coefficient or, of complex channels, its magnitude and phase.
Table correlationTable(const CrossOrigin& origin, const Correlation& correlation);

/// Panes for the magnitude in decibels, the phase in degrees and the coherence.
std::vector<PlotPane> crossPanes(const ChannelPair& pair, const CrossSpectra& spectra, CrossView view);
PlotPane correlationPane(const ChannelPair& pair, const Correlation& correlation);

/// One line with the time range, the settings and the averages.
std::string crossSummary(const CrossOrigin& origin, const CrossSpectra& spectra);
/// "given", or what they were chosen for: "transients", "sweep", "step" or "steady".
const char* framesName(const CrossFrames& frames);
/// Such as "Delay 1.25 ms (60.000 samples), correlation 0.984".
std::string delayText(const ChannelPair& pair, const Correlation& correlation);
/// The unit of the magnitude, such as "Pa/V". Empty for a plain ratio.
std::string crossUnit(const ChannelPair& pair, Scale scale, CrossView view);
std::string crossDecibelUnit(const std::string& unit);

/// Signed for real channels, and the magnitude for complex ones.
double shownCoefficient(const ChannelPair& pair, std::complex<double> coefficient);

} // namespace sidelobe
