#pragma once

// Many formats store records that hold a little of each channel. These take them apart in one reading.

#include "core/io/support/input.h"

#include <functional>

namespace sidelobe::io {

/// Puts pieces of many channels into the cache. Nothing else may write to it before flush().
class ColumnWriter {
public:
    explicit ColumnWriter(Input& input) : input_(input) {}

    /// A source with no samples yet.
    SampleSource start(Encoding encoding) const;
    /// Adds whole samples to such a source.
    void add(SampleSource& column, std::span<const std::byte> samples);
    /// Likewise, to a source of F32 or F64.
    void add(SampleSource& column, std::span<const double> values);
    void flush();

private:
    Input& input_;
    std::vector<std::byte> pending_;
};

/// How many bytes of records to take apart at a time, so that the pieces are neither tiny nor many.
int64_t batchBytesFor(size_t channelCount);

/// Hands over the whole records in a range, about `batchBytes` at a time.
void forEachBatch(Input& input, const FileRange& range, int64_t recordBytes, int64_t batchBytes,
                  const std::function<void(std::string_view records)>& use);

/// The same `width` bytes of each record, packed.
std::vector<std::byte> fieldOfEach(std::string_view records, int64_t recordBytes, int64_t offset,
                                   int64_t width);

} // namespace sidelobe::io
