#pragma once

#include "core/analyses/measuring.h"
#include "core/spectra/missing.h"

namespace sidelobe {

/// The densities of some thousands of frames that are spread evenly over what the gaps leave of the
/// selection.
struct FrameSample {
    Resolution resolution;
    std::vector<double> powers; ///< as [frame][bin]
    double rounding = 0;        ///< below this, the FFT makes spurs of its own

    int64_t bins() const { return resolution.axis.bins; }
    int64_t frames() const { return std::ssize(powers) / bins(); }
    double at(int64_t frame, int64_t bin) const { return powers[frame * bins() + bin]; }
};

FrameSample sampleFrames(Measuring& measuring, const Framing& framing, const Missing& missing);

/// What each bin holds when nothing happens: noise of any colour, and steady carriers.
struct NoiseFloor {
    std::vector<double> powers; ///< as the mean of noise; above zero
    std::vector<bool> carriers; ///< the bins that are far above those around them

    explicit NoiseFloor(std::vector<double> levels);
};

/// What is there for over three quarters of the time.
NoiseFloor usualFloor(const FrameSample& sample);

/// The same without the signals that pause, however briefly, since those are bursts.
NoiseFloor floorInPauses(const FrameSample& sample, const NoiseFloor& usual);

/// Takes the signal in these bins into the floor, if it is always at about one level, or is a drift of
/// DC. It stood out only because it wanders from bin to bin. Returns whether it did.
bool absorbIfSteady(const FrameSample& sample, Interval bins, NoiseFloor& floor);

} // namespace sidelobe
