#pragma once

#include "core/signal/encoding.h"

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace sidelobe {

/// What a source gives. A frame is one sample of each channel.
struct StreamFormat {
    NumberType type = NumberType::F32;
    bool complex = false;
    int channels = 1;
    double rateHz = 0;
    std::optional<double> centerHz;
    std::string device; ///< empty for a pipe, which waits for the recorder and so never drops a frame

    int64_t frameBytes() const { return int64_t(channels) * (complex ? 2 : 1) * bytesOf(type); }
};

/// Whole frames in a row.
struct FrameRun {
    int64_t lostBefore = 0; ///< frames
    std::span<const std::byte> bytes;
};

} // namespace sidelobe
