#pragma once

#include "core/base/path.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace sidelobe {

/// What tells one state of a file from another.
struct FileStamp {
    int64_t bytes = 0;
    int64_t modifiedNanoseconds = 0;
    /// When anything about the file last changed. A copy that keeps the date does not keep this.
    int64_t changedNanoseconds = 0;
    uint64_t number = 0; ///< the inode, which a file that takes its place does not share
    bool operator==(const FileStamp&) const = default;
};

/// An open file, as a child of the process that holds it can name it.
struct LentFile {
    int64_t process = 0;
    int64_t handle = -1;
    /// Of memory that stands in for a file.
    int64_t address = 0;
    int64_t bytes = 0;
};

/// A regular file, open for reading at any offset from any thread. Failures throw an Error that names it.
class InputFile {
public:
    explicit InputFile(const Path& path);
    /// Memory that is read in place as if it were a file. It must outlive this. `name` is for messages.
    InputFile(Path name, std::span<const std::byte> memory);
    /// The very file that another process has open, whatever `path` names by now.
    InputFile(Path path, LentFile lent);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    const Path& path() const { return path_; }
    LentFile lend() const;
    FileStamp stamp() const;
    int64_t size() const { return stamp().bytes; }
    /// Nothing tells when memory changes, so no copy of it may be kept.
    bool isMemory() const { return memory_.address != 0; }
    /// Empty unless this is memory of the calling process.
    std::span<const std::byte> ownMemory() const;

    /// Returns the number of bytes read, which falls short only at the end of the file.
    size_t readSome(int64_t offset, std::span<std::byte> out) const;
    /// Fills all of `out`, or throws.
    void read(int64_t offset, std::span<std::byte> out) const;

    /// Notes the file's state, for the two functions below.
    void watch();
    /// The noted size, and a digest of the stamp and of some of the bytes.
    std::string watchedState() const;
    /// Throws if a watched file has shrunk or was overwritten. It may grow, and then update its header.
    /// Call it after reading: what was read before it returns is of the noted state.
    void checkUnchanged() const;

    /// While this is open, removeUnlessInUse() spares the file.
    void markInUse() const;

private:
    struct Watch;

    // Each system has its own of these.
    void borrow(LentFile lent);
    FileStamp stampOnDisk() const;
    size_t readFromDisk(int64_t offset, std::span<std::byte> out) const;

    Path path_;
    intptr_t handle_ = -1;
    LentFile memory_; ///< its process is 0 for this one
    std::shared_ptr<Watch> watch_;
};

/// A write failed for want of space or quota.
class DiskFull : public Error {
public:
    explicit DiskFull(const Error& error) : Error(error) {}
};

enum class Audience {
    /// A file that the user has named. It is written through a symbolic link, keeps the permissions of the
    /// file that it replaces, and is refused if that one is write-protected.
    Usual,
    /// A file of the program's own, which no other user may read.
    Private
};

/// A file that appears under its name only when commit() succeeds. Until then it is a temporary file beside
/// that name, which the destructor removes.
class OutputFile {
public:
    /// Is asked to free that many bytes when the disk is full, and returns whether it freed any.
    using MakeRoom = std::function<bool(int64_t bytes)>;

    explicit OutputFile(const Path& path, Audience audience = Audience::Usual, MakeRoom makeRoom = {});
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
    /// Only renames, so a power cut may leave the file damaged.
    void commitUnflushed();

private:
    void start(Audience audience);
    void retryWithRoom(int64_t bytes, const std::function<void()>& work) const;
    void discard() noexcept;

    // Each system has its own of these.
    /// The file that the name leads to. Throws if it is write-protected.
    Path writableTarget() const;
    /// Creates temporary_, and returns false if it exists already.
    bool createTemporary(Audience audience);
    void writeAll(int64_t offset, std::span<const std::byte> bytes);
    void close() noexcept;

    Path path_;
    Path target_;
    Path temporary_;
    MakeRoom makeRoom_;
    intptr_t handle_ = -1;
    int64_t size_ = 0;
};

/// Makes the folder, and those above it, if need be. Throws unless it is then this user's alone.
void makePrivateFolder(const Path& folder);

} // namespace sidelobe
