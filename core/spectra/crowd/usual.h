#pragma once

// The spectrum that a crowd of units has in common. docs/baselines.md describes the method.

#include "core/compute/control.h"
#include "core/spectra/crowd/profile.h"

namespace sidelobe::crowd {

/// With fewer, nothing tells which of them is the odd one.
inline constexpr size_t leastCrowd = 3;
/// More would take too much memory.
inline constexpr int64_t mostBins = 1 << 21;

/// A line that most members have, each at a place of its own.
struct Wanderer {
    int64_t bin = 0;
    float db = 0;
    float spreadDb = 0;
};

/// Levels are in dB, and NaN where there is none.
struct Usual {
    FrequencyAxis axis;
    Window window;
    int64_t members = 0;
    double averages = 1; ///< of the median member
    float leastDb = 0;   ///< what lies below is rounding
    float gainSpreadDb = 0;

    /// For each bin, with the members brought to one speed and one gain.
    std::vector<float> meanDb;
    std::vector<float> spreadDb;
    /// The most that a line may have which wanders near that bin, whatever the speed.
    std::vector<float> strayDb;
    /// For each bin, at the members' own speeds: what stays in place, as hum and resonances do.
    std::vector<float> stillDb;

    /// For each band of the Layout.
    std::vector<float> floorDb;
    std::vector<float> floorSpreadDb;

    std::vector<Wanderer> wanderers;
};

/// The members of a crowd of that size to learn from: all, or as many as serve, evenly spaced.
std::vector<size_t> sampleOf(size_t count, int64_t bins);

/// Odd members hardly move it. None if all are silent.
std::optional<Usual> usualOf(const FrequencyAxis& axis, const Window& window,
                             std::span<const Specimen> members, const Control& control = {});

} // namespace sidelobe::crowd
