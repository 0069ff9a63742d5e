#pragma once

#include "core/base/si.h"
#include "core/spectra/framing.h"

namespace sidelobe {

/// Such as "channel X", but "Channel 0" as it is.
std::string channelText(const Channel& channel);

/// "Hz", or "cycles/sample" without a rate.
std::string frequencyUnit(const Channel& channel);
/// "s", or "samples" without a rate.
std::string timeUnit(const Channel& channel);
/// Such as "V²/Hz", "dB re 1 V²/Hz" or "dBV/Hz".
std::string levelUnit(const Channel& channel, Scale scale, bool decibels);

/// A level as it is, or in decibels relative to the channel's reference or else to one unit.
double shownLevel(const Channel& channel, double level, Scale scale, bool decibels);

/// A frequency with the digits that resolve a hundredth of a bin.
std::string frequencyText(double frequencyHz, const FrequencyAxis& axis, const Channel& channel);

/// Such as "4096-point hann, 50 % overlap, RBW 17.58 Hz".
std::string resolutionText(const Resolution& resolution, const AnalysisSettings& settings,
                           const Channel& channel);

const char* nameOf(Precision precision);

} // namespace sidelobe
