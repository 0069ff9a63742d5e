#pragma once

// A line that lies elsewhere in each unit, as a transmitter's carrier does, leaves no trace in the mean. It
// is known by the highest level around its place.

#include "core/spectra/crowd/usual.h"

namespace sidelobe::crowd {

struct Top {
    int64_t bin = 0;
    float db = NAN;
};

/// The highest level within so many times the reach of a line at that bin.
Top topNear(const Layout& layout, std::span<const float> db, int64_t bin, int64_t reaches = 2);

struct Levels {
    std::span<const float> db;
    float gainDb = 0;
};

/// Those that stand well above the floor, with no stronger line around them. All else in `usual` is learnt.
std::vector<Wanderer> wanderersOf(const Layout& layout, const Usual& usual, std::span<const Levels> members);

} // namespace sidelobe::crowd
