#pragma once

#include "core/analyses/cross/cross_frames.h"
#include "core/analyses/cross/outline.h"

namespace sidelobe {

/// Stretches that start and end at rest, and so need no taper.
struct Transients {
    std::vector<Transient> frames;
    int64_t size = 0; ///< with room for bins that lie close enough to meet the top of a peak
    int64_t delay = 0;
    std::vector<std::string> warnings;
};

/// None if the input is steady. Hits whose responses run into each other share a frame. `delay` is a guess,
/// which is kept if the outlines bear it out.
std::optional<Transients> findTransients(const Outline& input, Outline output, int64_t delay);

} // namespace sidelobe
