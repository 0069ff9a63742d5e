#pragma once

#include "core/platform/path.h"
#include "core/signal/encoding.h"

#include <cstdint>
#include <vector>

namespace sidelobe {

/// A run of evenly spaced samples in a file.
struct Extent {
    int64_t byteOffset = 0; ///< of the run's first sample
    int64_t sampleCount = 0;
    bool operator==(const Extent&) const = default;
};

/// Where one channel's samples lie. It is plain data, so that it can be sent to the GPU worker.
struct SampleSource {
    Path path;                   ///< absolute
    std::vector<Extent> extents; ///< in time order
    Encoding encoding;
    bool complex = false;
    int64_t strideBytes = 0;     ///< from one sample to the next
    int64_t quadratureBytes = 0; ///< from a complex sample's I to its Q; may be negative
    /// A value is (stored - zero) * gain, for I and Q alike.
    double zero = 0;
    double gain = 1;

    bool operator==(const SampleSource&) const = default;

    int parts() const { return complex ? 2 : 1; }
    /// Of one sample, once it is packed.
    int sampleBytes() const { return parts() * bytesOf(encoding.type); }
    int64_t sampleCount() const;
};

/// Channel `channel` of `channelCount` that are interleaved from `byteOffset` on, with Q straight after I.
SampleSource interleavedSource(const Path& path, Encoding encoding, bool complex, int64_t byteOffset,
                               int64_t sampleCount, int channel = 0, int channelCount = 1);

} // namespace sidelobe
