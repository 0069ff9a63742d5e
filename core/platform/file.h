#pragma once

#include "core/platform/path.h"

#include <cstddef>
#include <cstdint>
#include <span>

namespace sidelobe {

/// What tells one state of a file from another.
struct FileStamp {
    int64_t bytes = 0;
    int64_t modifiedNanoseconds = 0;
    bool operator==(const FileStamp&) const = default;
};

/// A regular file, open for reading at any offset from any thread. Failures throw an Error that names it.
class InputFile {
public:
    explicit InputFile(const Path& path);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    const Path& path() const { return path_; }
    FileStamp stamp() const;
    int64_t size() const { return stamp().bytes; }

    /// Returns the number of bytes read, which falls short only at the end of the file.
    size_t readSome(int64_t offset, std::span<std::byte> out) const;
    /// Fills all of `out`, or throws.
    void read(int64_t offset, std::span<std::byte> out) const;

private:
    Path path_;
    intptr_t handle_ = -1;
};

/// A file that appears under its name only when commit() succeeds. Until then it is a temporary file beside
/// that name, which the destructor removes.
class OutputFile {
public:
    explicit OutputFile(const Path& path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    const Path& path() const { return path_; }
    /// Where the bytes written so far can be read until commit().
    const Path& temporaryPath() const { return temporary_; }
    int64_t size() const { return size_; }

    void write(std::span<const std::byte> bytes) { writeAt(size_, bytes); }
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    void writeAt(int64_t offset, std::span<const std::byte> bytes);
    /// Waits until what was written is on the disk. Another thread may go on writing.
    void flush();
    /// Flushes to the disk and renames.
    void commit();

private:
    /// Creates temporary_, and returns false if it exists already.
    bool createTemporary();

    void close() noexcept;

    Path path_;
    Path temporary_;
    intptr_t handle_ = -1;
    int64_t size_ = 0;
};

} // namespace sidelobe
