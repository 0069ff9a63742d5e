#include "core/spectra/decibels.h"

#include <numbers>

namespace sidelobe {

double referenceDb(const Channel& channel, Scale scale) {
    if (!channel.reference)
        return 0;
    const bool peakOfSine = scale == Scale::Amplitude && !channel.source.complex;
    return 20 * std::log10(channel.reference->rms * (peakOfSine ? std::numbers::sqrt2 : 1));
}

std::string decibelUnit(const Channel& channel, Scale scale) {
    if (!channel.reference)
        return "dB re 1 " + levelUnit(scale, channel.unit, channel.rateHz.has_value());
    const std::string& name = channel.reference->name;
    if (!isDensity(scale))
        return name;
    return name + (name.starts_with("dB re") ? "/√" : "/") + (channel.rateHz ? "Hz" : "(cycle/sample)");
}

} // namespace sidelobe
