#pragma once

#include "core/dsp/decade_spectra.h"

namespace sidelobe {

struct Spur {
    double offsetHz = 0;
    double power = 0; ///< of one sideband, against the carrier
};

/// The spectrum of a carrier's phase or amplitude, parted into spurs and noise.
class Sidebands {
public:
    /// `part` chooses between the two.
    Sidebands(std::span<const SpectrumStage> stages, std::vector<double> SpectrumStage::*part);

    /// By rising offset.
    std::vector<Spur> spursIn(Interval offsetsHz) const;

    struct Noise {
        double power = 0;   ///< in one sideband, against the carrier
        double scatter = 0; ///< the standard deviation of that, as a share of it
    };
    Noise noiseIn(Interval offsetsHz) const;

private:
    void takeSpurs(SpectrumStage& stage);

    std::vector<SpectrumStage> stages_; ///< with the noise as `real`
    std::vector<Spur> spurs_;
};

} // namespace sidelobe
