#pragma once

#include "core/base/platform/file.h"

namespace sidelobe {

/// A file that is written under its final name, while other processes may read, rename or remove it.
/// Failures throw an Error that names it.
class GrowingFile {
public:
    enum class IfExists { Fail, Open };

    explicit GrowingFile(const Path& path, IfExists ifExists = IfExists::Fail);
    ~GrowingFile();
    GrowingFile(const GrowingFile&) = delete;
    GrowingFile& operator=(const GrowingFile&) = delete;

    /// For lockBytes().
    intptr_t handle() const { return handle_; }

    /// A write that fails may leave a part of its bytes.
    void writeAt(int64_t offset, std::span<const std::byte> bytes);
    void writeAt(int64_t offset, std::string_view text) { writeAt(offset, std::as_bytes(std::span(text))); }
    void cutTo(int64_t bytes);
    /// Gives back the space of the first bytes, which then read as zeros. Returns false if the file system
    /// cannot do that.
    bool freeFirst(int64_t bytes);
    /// Waits until what was written is on the disk.
    void flush();

private:
    Path path_;
    intptr_t handle_ = -1;
};

inline Error existsAlready(const Path& path) {
    return fileError(path, "exists, and a recording never replaces a file. Choose another name.");
}

} // namespace sidelobe
