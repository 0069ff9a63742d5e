#pragma once

#include "core/base/path.h"
#include "core/signal/encoding.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace sidelobe {

/// The samples from `first` up to, but without, `end`.
struct SampleRange {
    int64_t first = 0;
    int64_t end = 0;

    int64_t count() const { return end - first; }
    bool operator==(const SampleRange&) const = default;
};

/// A run of evenly spaced samples in a file, or a gap.
struct Extent {
    /// The offset of a gap: samples that were never recorded. They read as NaN, so the source holds floats.
    static constexpr int64_t nowhere = -1;

    int64_t byteOffset = 0; ///< of the run's first sample
    int64_t sampleCount = 0;

    bool isGap() const { return byteOffset == nowhere; }
    bool operator==(const Extent&) const = default;
};

/// Gives samples that lie in no file. Several threads may read at once.
class Supplier {
public:
    virtual ~Supplier() = default;
    /// Fills `out` with the values from sample `first` on, I and Q in turn for a complex source.
    virtual void read(int64_t first, std::span<double> out) const = 0;
};

class InputFile;
struct Recipe;

/// Where one channel's samples lie: in a file, in memory, or in a recipe over other sources.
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
    /// In place of a file. The one extent then gives the length, and the numbers are doubles.
    std::shared_ptr<const Supplier> supplier;
    /// For a derived channel. Back ends work from this, and leave its supplier to other readers.
    std::shared_ptr<const Recipe> recipe;
    /// The file that `path` named when the recording was opened, whatever it names by now.
    std::shared_ptr<const InputFile> file;
    /// The integers that a file with gaps holds. They are read as the floats of `encoding`, which have NaN.
    std::optional<NumberType> widenedFrom;

    bool operator==(const SampleSource&) const = default;

    int parts() const { return complex ? 2 : 1; }
    /// Of one sample, once it is packed.
    int sampleBytes() const { return parts() * bytesOf(encoding.type); }
    int64_t sampleCount() const;
};

/// Channel `channel` of `channelCount` that are interleaved from `byteOffset` on, with Q straight after I.
SampleSource interleavedSource(const Path& path, Encoding encoding, bool complex, int64_t byteOffset,
                               int64_t sampleCount, int channel = 0, int channelCount = 1);

/// The source of the numbers as they are stored: with no zero and no gain.
SampleSource withoutScaling(SampleSource source);

SampleSource suppliedSource(std::shared_ptr<const Supplier> supplier, bool complex, int64_t sampleCount);

/// The caller's values, which must outlive the source and its copies.
SampleSource memorySource(std::span<const double> values, bool complex);

} // namespace sidelobe
