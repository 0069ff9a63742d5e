#pragma once

// Locks that the system drops when their holder ends, however it ends. They lie on bytes far beyond the end
// of any file, so that they hinder no reading or writing where the system enforces them.

#include "core/base/path.h"

#include <cstdint>

namespace sidelobe {

enum class Locking { Held, Busy, Unsupported };

/// Whoever uses a file of the cache, or writes a temporary one, has a shared lock on this byte.
inline constexpr int64_t inUseByte = 0;

/// Does not wait. The lock belongs to the handle, so another handle of the same process is refused too.
Locking lockBytes(intptr_t handle, int64_t first, int64_t count, bool exclusive);

/// A file that is open only to be locked.
class FileLock {
public:
    enum class IfMissing { Create, Fail };

    FileLock(const Path& path, IfMissing ifMissing);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

    /// Exclusive, and Unsupported if the file could not be opened.
    Locking take(int64_t first, int64_t count) const {
        return handle_ == -1 ? Locking::Unsupported : lockBytes(handle_, first, count, true);
    }

private:
    intptr_t handle_ = -1;
};

} // namespace sidelobe
