#pragma once

#include "core/signal/recording.h"

#include <array>
#include <deque>

namespace sidelobe {

/// The level about which a channel has lately moved, for I and Q. It is learnt in cells of a second.
class Offset {
public:
    explicit Offset(const Channel& channel);

    /// Whether the first cell is there. It has no past, and is measured against itself.
    bool canStart(int64_t frames) const { return frames >= cellFrames_; }
    /// For the samples from `position`, which never goes back, to the end of its cell.
    std::array<double, 2> at(const SampleSource& source, int64_t position, int64_t frames);
    int64_t endOfCell(int64_t position) const { return (position / cellFrames_ + 1) * cellFrames_; }
    /// No earlier frame will be read.
    int64_t readsFrom() const { return learntTo_; }

private:
    /// Reads at most 16 pieces of the cell.
    void learn(const SampleSource& source, SampleRange cell);

    int64_t cellFrames_;
    int64_t learntTo_ = 0;
    std::array<std::deque<double>, 2> cells_;
    std::array<double, 2> value_{};
};

/// The first frame that any of them, or a detector at `position`, will read.
int64_t firstNeeded(std::span<const Offset> offsets, int64_t position);

} // namespace sidelobe
