#include "core/base/platform/file_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace sidelobe {

Locking lockBytes(intptr_t handle, int64_t first, int64_t count, bool exclusive) {
    struct flock range {};
    range.l_type = exclusive ? F_WRLCK : F_RDLCK;
    range.l_start = (int64_t(1) << 60) + first;
    range.l_len = count;
    if (fcntl(int(handle), F_OFD_SETLK, &range) == 0)
        return Locking::Held;
    return errno == EAGAIN || errno == EACCES ? Locking::Busy : Locking::Unsupported;
}

FileLock::FileLock(const Path& path, IfMissing ifMissing)
    : handle_(::open(path.c_str(),
                     O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK |
                         (ifMissing == IfMissing::Create ? O_CREAT : 0),
                     0666)) {}

FileLock::~FileLock() {
    if (handle_ != -1)
        ::close(int(handle_));
}

} // namespace sidelobe
