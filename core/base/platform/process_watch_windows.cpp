#include "core/base/platform/process_watch.h"

#include "core/base/platform/win32.h"

namespace sidelobe {

ProcessWatch::ProcessWatch(int64_t id)
    : id_(id), handle_(win32::toNumber(OpenProcess(SYNCHRONIZE, FALSE, DWORD(id)))) {}

ProcessWatch::~ProcessWatch() {
    if (handle_ != 0)
        CloseHandle(win32::toHandle(handle_));
}

bool ProcessWatch::hasGone() const {
    return handle_ == 0 || WaitForSingleObject(win32::toHandle(handle_), 0) == WAIT_OBJECT_0;
}

} // namespace sidelobe
