#pragma once

#include "core/spectra/selection.h"

namespace sidelobe {

/// The input and the output of a system, on one axis of time and one of frequency.
struct ChannelPair {
    Channel input;
    Channel output;
    int64_t firstSample = 0; ///< of the input as it was given

    bool complex() const { return input.source.complex || output.source.complex; }
};

/// Cuts both to the time that they share, and puts the output at the times of the input's samples. Channels
/// without a common clock start together. Throws ErrorKind::Usage if their rates or centre frequencies
/// differ, or if they do not overlap.
ChannelPair pairOf(Channel input, Channel output);

/// The part of the pair that lies in a range of the input as it was given. Throws ErrorKind::Usage if none
/// does.
SampleRange rangeInPair(const ChannelPair& pair, SampleRange ofInput);

} // namespace sidelobe
