#include "core/base/platform/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace sidelobe {

Pipe Pipe::toParent() {
    const int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return {STDIN_FILENO, output};
}

bool Pipe::read(std::span<std::byte> out) const {
    while (!out.empty()) {
        const ssize_t count = ::read(int(input_), out.data(), out.size());
        if (count > 0)
            out = out.subspan(size_t(count));
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool Pipe::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        ssize_t count = send(int(output_), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        // Another program that speaks the protocol may well start the child on plain pipes.
        if (count < 0 && errno == ENOTSOCK)
            count = ::write(int(output_), bytes.data(), bytes.size());
        if (count >= 0)
            bytes = bytes.subspan(size_t(count));
        else if (errno != EINTR)
            return false;
    }
    return true;
}

ChildProcess::ChildProcess(const Path& program, const std::vector<std::string>& arguments) {
    // A socket, unlike a pipe, can be written to a dead child without raising SIGPIPE.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw fileError(program, "cannot be started: " + std::generic_category().message(errno));

    std::vector<char*> argv{const_cast<char*>(program.c_str())};
    for (const std::string& argument : arguments)
        argv.push_back(const_cast<char*>(argument.c_str()));
    argv.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    // In a group of its own, the child does not get the terminal's Ctrl-C before its parent has dealt with
    // it.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int failure = posix_spawn(&child, program.c_str(), &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) {
        close(ends[0]);
        throw fileError(program, "cannot be started: " + std::generic_category().message(failure));
    }
    pipe_ = {ends[0], ends[0]};
    id_ = child;
}

ChildProcess::~ChildProcess() {
    kill();
    close(int(pipe_.input_));
    // A process that is stuck in a driver may not die for a long time, and must not hold up ours.
    for (int tries = 0; tries < 2000 && waitpid(pid_t(id_), nullptr, WNOHANG) == 0; ++tries)
        usleep(1000);
}

void ChildProcess::kill() {
    ::kill(pid_t(id_), SIGKILL);
    shutdown(int(pipe_.input_), SHUT_RDWR);
}

} // namespace sidelobe
