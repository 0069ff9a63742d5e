#pragma once

#include <stdexcept>
#include <string>

namespace sidelobe {

/// The values are the command line's exit codes.
enum class ErrorKind { InputOutput = 1, Usage = 2, CheckFailed = 3, GpuUnusable = 4 };

/// A failure whose UTF-8 message is fit for the user: the file, the cause and what to do.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    ErrorKind kind() const { return kind_; }

private:
    ErrorKind kind_;
};

/// Thrown by work that was asked to stop.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Cancelled"; }
};

} // namespace sidelobe
