#pragma once

// What trial spectra say of the frames that they were taken with.

#include "core/analyses/cross/cross_spectra.h"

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

/// Whether longer frames have clearly more coherence, as when they hold an echo that the shorter miss.
bool holdsMore(const CrossSpectra& longer, const CrossSpectra& shorter);

/// Whether the input accounts for the output in every bin, so that longer frames have nothing to find.
bool explainsAll(const CrossSpectra& spectra);

/// Whether the first H1 varies less from bin to bin where the channels are strong. Both have the same bins.
bool isSmoother(const CrossSpectra& one, const CrossSpectra& other);

} // namespace sidelobe
