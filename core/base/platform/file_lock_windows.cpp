#include "core/base/platform/file_lock.h"

#include "core/base/platform/win32.h"

namespace sidelobe {

Locking lockBytes(intptr_t handle, int64_t first, int64_t count, bool exclusive) {
    OVERLAPPED request = win32::requestAt((int64_t(1) << 60) + first);
    HANDLE file = win32::toHandle(handle);
    const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    DWORD unused = 0;
    if (LockFileEx(file, flags, 0, DWORD(count), DWORD(count >> 32), &request) ||
        (GetLastError() == ERROR_IO_PENDING && GetOverlappedResult(file, &request, &unused, TRUE)))
        return Locking::Held;
    return GetLastError() == ERROR_LOCK_VIOLATION ? Locking::Busy : Locking::Unsupported;
}

FileLock::FileLock(const Path& path, IfMissing ifMissing)
    : handle_(win32::toNumber(CreateFileW(path.c_str(), GENERIC_READ, win32::shareAll, nullptr,
                                          ifMissing == IfMissing::Create ? OPEN_ALWAYS : OPEN_EXISTING,
                                          FILE_ATTRIBUTE_NORMAL, nullptr))) {}

FileLock::~FileLock() {
    if (handle_ != -1)
        CloseHandle(win32::toHandle(handle_));
}

} // namespace sidelobe
