#include "core/base/platform/file_writing.h"

#include "core/base/platform/win32.h"

namespace sidelobe {

using win32::toHandle;

bool writeAllAt(intptr_t handle, int64_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        OVERLAPPED request = win32::requestAt(offset);
        DWORD count = 0;
        if (!WriteFile(toHandle(handle), bytes.data(), win32::transferSize(bytes.size()), &count, &request))
            return false;
        offset += count;
        bytes = bytes.subspan(count);
    }
    return true;
}

bool flushToDisk(intptr_t handle) {
    return FlushFileBuffers(toHandle(handle)) || GetLastError() == ERROR_INVALID_FUNCTION;
}

} // namespace sidelobe
