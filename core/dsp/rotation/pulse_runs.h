#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sidelobe {

struct TachoPulse {
    double sample = 0;
    int64_t number = 0; ///< which counts the missing ones too
    int64_t extras = 0; ///< the edges between it and the one before, which are no pulses
    double error = 0;   ///< by which it missed its prediction, in pulses
};

/// Finds the runs of edges that follow from a smoothly changing speed, and numbers them. The times rise. A
/// run may start with the pulse that ends the one before.
std::vector<std::vector<TachoPulse>> pulseRunsIn(std::span<const double> edgeSamples, double pulsesPerTurn);

} // namespace sidelobe
