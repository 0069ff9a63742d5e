#pragma once

#include "core/base/path.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace sidelobe {

/// A two-way stream of bytes between a process and its child. One thread may read while another writes.
class Pipe {
public:
    Pipe() = default;
    Pipe(intptr_t input, intptr_t output) : input_(input), output_(output) {}

    /// A child's end: its standard input and output, in binary mode. Whatever the child prints afterwards
    /// goes to standard error, so that a talkative library cannot spoil the stream.
    static Pipe toParent();

    /// Both wait for all the bytes, and return false once the other end has gone.
    bool read(std::span<std::byte> out) const;
    bool write(std::span<const std::byte> bytes) const;

private:
    friend class ChildProcess;
    intptr_t input_ = -1;
    intptr_t output_ = -1;
};

/// A program whose standard input and output are pipe(). The destructor kills it and waits for it.
class ChildProcess {
public:
    ChildProcess(const Path& program, const std::vector<std::string>& arguments);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    const Pipe& pipe() const { return pipe_; }
    int64_t id() const { return id_; }
    /// Ends the program at once, and with it any read that waits on the pipe.
    void kill();

private:
    Pipe pipe_;
    int64_t id_ = 0;
    [[maybe_unused]] intptr_t handle_ = -1;
};

} // namespace sidelobe
