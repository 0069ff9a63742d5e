#pragma once

#include "core/analyses/origin.h"
#include "core/base/figure.h"
#include "core/spectra/spectrum.h"

namespace sidelobe {

struct ChannelSpectrum {
    Origin origin;
    Spectrum spectrum;
};

std::vector<double> frequenciesOf(const FrequencyAxis& axis);

/// Frequency and level. `decibels` is relative to the channel's reference, or else to one unit.
Table spectrumTable(const Origin& origin, const Spectrum& spectrum, bool decibels);

/// One line with the time range, the settings and the RBW.
std::string spectrumSummary(const Origin& origin, const Spectrum& spectrum);

/// One trace, in decibels and named for the channel.
PlotPane spectrumPane(const Channel& channel, const Spectrum& spectrum);

} // namespace sidelobe
