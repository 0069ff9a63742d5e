#include "core/base/platform/process_watch.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace sidelobe {

ProcessWatch::ProcessWatch(int64_t id) : id_(id), handle_(syscall(SYS_pidfd_open, pid_t(id), 0)) {}

ProcessWatch::~ProcessWatch() {
    if (handle_ >= 0)
        ::close(int(handle_));
}

bool ProcessWatch::hasGone() const {
    // Linux before 5.3 has only the id, which lasts until the parent has noted the end.
    if (handle_ < 0)
        return kill(pid_t(id_), 0) != 0 && errno == ESRCH;
    pollfd ended{int(handle_), POLLIN, 0};
    return poll(&ended, 1, 0) > 0;
}

} // namespace sidelobe
