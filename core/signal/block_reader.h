#pragma once

#include "core/base/platform/file.h"
#include "core/signal/sample_source.h"

#include <span>

namespace sidelobe {

/// Reads any range of a SampleSource. Several threads may use one reader at once.
class BlockReader {
public:
    explicit BlockReader(const SampleSource& source);

    const SampleSource& source() const { return source_; }
    FileStamp stamp() const { return file_ ? file_->stamp() : FileStamp{}; }

    /// Fills `out` with the samples from `first` on as they are stored, but packed and little-endian.
    /// It must be aligned for the stored type.
    void readStored(int64_t first, std::span<std::byte> out) const;
    /// Fills `out` with the values from sample `first` on, I and Q in turn for a complex source.
    void readValues(int64_t first, std::span<double> out) const;
    /// Whether all of these samples lie in one gap, so that there is no need to read them.
    bool isGap(SampleRange range) const;

private:
    size_t extentAt(int64_t sample) const;
    void readWidened(int64_t byteOffset, std::span<std::byte> out) const;
    void readRun(NumberType type, int64_t byteOffset, std::span<std::byte> out) const;

    SampleSource source_;
    std::shared_ptr<const InputFile> file_; ///< none if the source has a supplier
    std::vector<int64_t> extentStarts_;     ///< each extent's first sample, and last the total
};

} // namespace sidelobe
