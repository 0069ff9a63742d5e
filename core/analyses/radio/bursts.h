#pragma once

#include "core/analyses/radio/noise_floor.h"

namespace sidelobe {

/// A patch of the spectrogram that rises above the floor.
struct Burst {
    Interval frames; ///< frame n reaches from n - 0.5 to n + 0.5
    Interval bins;   ///< likewise
    double energy = 0;
    double peakPower = 0; ///< the sum over its bins, in its strongest frame
    double peakCell = 0;
    double peakRatio = 0; ///< of a cell to the floor
    int64_t peakBin = 0;
    int64_t block = 0; ///< the first frame of the block that it was last seen in
};

/// The bursts in a block of frames, as [frame][bin], that have a cell at `threshold` times the floor or more.
/// It overwrites the powers.
std::vector<Burst> findBursts(std::span<double> powers, int64_t firstFrame, const NoiseFloor& floor,
                              double threshold);

/// Joins bursts that share frequencies and lie at most that many frames apart, and the parts of one that was
/// cut between blocks or that fades in and out of the noise or sweeps through a carrier. They come out in the
/// order of their starts.
std::vector<Burst> joinBursts(std::vector<Burst> bursts, const NoiseFloor& floor, double gapFrames);

} // namespace sidelobe
