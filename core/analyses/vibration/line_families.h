#pragma once

#include "core/analyses/vibration/cepstrum_peaks.h"

namespace sidelobe {

/// A line of a spectrum.
struct FamilyLine {
    double frequencyHz = 0;
    double errorHz = 0;  ///< the most by which that may be off
    double rippleDb = 0; ///< what it adds to the cepstrum where all lines are in phase
};

/// The peaks of the cepstrum that three or more evenly spaced lines make. The lines come strongest first.
std::vector<CepstrumPeak> familiesAmong(std::span<const FamilyLine> lines);

} // namespace sidelobe
