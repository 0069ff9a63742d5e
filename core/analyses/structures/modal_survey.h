#pragma once

#include "core/analyses/structures/hit_spectra.h"

namespace sidelobe {

/// What the hits tell of a structure. Places are in the bins of the frame.
struct ModalSurvey {
    int64_t frame = 0;
    double windowPerSample = 0; ///< the decay of the exponential window, which is taken out of all here
    Averages averages;
    std::vector<double> lags; ///< of each response, in frames; the modes are without it
    std::vector<std::vector<modal::Complex>> fitted; ///< beside each response
    std::vector<modal::Pole> modes;                  ///< by rising frequency
    std::vector<double> toneBins;                    ///< of what does not die away, such as hum
    std::vector<double> lastingBins; ///< of what the hits set off, but decays too little to tell
    bool isCrowded = false;          ///< whether there were more poles than are sought
};

/// Fills in the sensors' takes. It has no bins if no hit was accepted.
ModalSurvey modalSurveyOf(Measuring& force, std::span<const HammerHit> hits, std::span<Sensor> sensors,
                          const Control& control);

} // namespace sidelobe
