#pragma once

// What trial spectra say of the frames that they were taken with.

#include "core/analysis/cross/cross_spectra.h"

namespace sidelobe {

/// Where H1 bends from bin to bin by more than its noise explains. Hann frames put H1 off by a sixth of that.
struct Bends {
    double sharpest = 0; ///< a second difference, as a share of H1 there
    std::vector<double> frequenciesHz;
};

/// It takes less to be sure of a bend where coarser frames have shown one.
Bends findBends(const CrossSpectra& spectra, const Bends& coarser);

/// Whether the first have clearly more coherence, in the bins whose input has this share of the strongest.
bool explainsMore(const CrossSpectra& one, const CrossSpectra& other, double leastShare);

} // namespace sidelobe
