#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace sidelobe {

class InputFile;

/// Items of `itemBytes` each that lie `strideBytes` apart in a file: some rows of one column.
struct ColumnRead {
    const InputFile* file = nullptr;
    int64_t byteOffset = 0;
    int64_t strideBytes = 0;
    int64_t itemBytes = 0;
    /// How many rows a reader goes through before the readers of other columns come for the same ones.
    int64_t leadRows = 0;
    /// The same in bytes of all those columns, for a reader that waits when it is that far ahead.
    int64_t leadBytes = 0;
};

/// Serves the reads of several threads from one reading of a file.
class SharedReading {
public:
    virtual ~SharedReading() = default;
    /// Fills `out` with the items, or returns none if they must be read from the file. The number is how many
    /// bytes this has brought the reader ahead of the others, and 0 if nothing will be forgotten.
    virtual std::optional<int64_t> read(ColumnRead read, std::span<std::byte> out) = 0;
    /// Tells of memory that the reader holds for its samples.
    virtual void noteBuffer(size_t /*bytes*/) {}
};

/// The calling thread's, or null. The threads of runOnThreads() have that of their caller.
SharedReading* sharedReading();

/// Sets the calling thread's while it lives.
class ReadingScope {
public:
    explicit ReadingScope(SharedReading* reading);
    ~ReadingScope();
    ReadingScope(const ReadingScope&) = delete;
    ReadingScope& operator=(const ReadingScope&) = delete;

private:
    SharedReading* outer_;
};

} // namespace sidelobe
