#include "core/base/platform/standard_input.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace sidelobe {

StandardInput::StandardInput() {
    // The usual 64 KiB last a third of a millisecond at 50 MS/s.
    fcntl(STDIN_FILENO, F_SETPIPE_SZ, 1 << 20);
}

StandardInput::~StandardInput() {
    // Its number must not pass to the next file that is opened.
    if (const int empty = ::open("/dev/null", O_RDONLY | O_CLOEXEC); empty > STDIN_FILENO) {
        dup2(empty, STDIN_FILENO);
        ::close(empty);
    }
}

bool StandardInput::isTerminal() const {
    return isatty(STDIN_FILENO) != 0;
}

size_t StandardInput::read(std::span<std::byte> out) const {
    for (;;) {
        if (const ssize_t count = ::read(STDIN_FILENO, out.data(), out.size()); count >= 0)
            return size_t(count);
        if (errno != EINTR && errno != EAGAIN)
            throw Error(ErrorKind::InputOutput,
                        "Standard input cannot be read: " + std::generic_category().message(errno) + ".");
        pollfd wanted{STDIN_FILENO, POLLIN, 0};
        poll(&wanted, 1, -1);
    }
}

} // namespace sidelobe
