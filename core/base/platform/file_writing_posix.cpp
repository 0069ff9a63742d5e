#include "core/base/platform/file_writing.h"

#include <unistd.h>

#include <cerrno>

namespace sidelobe {

bool writeAllAt(intptr_t handle, int64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(int(handle), bytes.data(), bytes.size(), offset);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return false;
        offset += count;
        bytes = bytes.subspan(size_t(count));
    }
    return true;
}

bool flushToDisk(intptr_t handle) {
    return fsync(int(handle)) == 0 || errno == EINVAL;
}

} // namespace sidelobe
