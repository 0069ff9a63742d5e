#pragma once

#include "core/platform/file.h"
#include "core/signal/sample_source.h"

#include <span>

namespace sidelobe {

/// Reads any range of a SampleSource. Several threads may use one reader at once.
class BlockReader {
public:
    explicit BlockReader(const SampleSource& source);

    const SampleSource& source() const { return source_; }
    FileStamp stamp() const { return file_.stamp(); }

    /// Fills `out` with the samples from `first` on as they are stored, but packed and little-endian.
    void readStored(int64_t first, std::span<std::byte> out) const;
    /// Fills `out` with the values from sample `first` on, I and Q in turn for a complex source.
    void readValues(int64_t first, std::span<double> out) const;

private:
    void readRun(int64_t byteOffset, std::span<std::byte> out) const;

    SampleSource source_;
    InputFile file_;
    std::vector<int64_t> extentStarts_; ///< each extent's first sample, and last the total
};

} // namespace sidelobe
