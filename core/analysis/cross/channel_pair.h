#pragma once

#include "core/analysis/selection.h"

namespace sidelobe {

/// The input and the output of a system, on one axis of time and one of frequency.
struct ChannelPair {
    Channel input;
    Channel output;

    bool complex() const { return input.source.complex || output.source.complex; }
    bool operator==(const ChannelPair&) const = default;
};

/// Cuts the longer channel to the length of the other. Throws ErrorKind::Usage if their rates or centre
/// frequencies differ.
ChannelPair pairOf(Channel input, Channel output);

} // namespace sidelobe
