#pragma once

#include <exception>

namespace sidelobe::io {

struct Input;

/// The program that a reader runs for, as sidelobe-reader sees it.
class Supervisor {
public:
    virtual ~Supervisor() = default;
    /// While this is on, a lack of progress counts as a hang.
    virtual void setTimed(bool timed) = 0;
    /// One of a bounded number of steps is done.
    virtual void stepped() = 0;
};

/// openRecording() answers this by reading the file again in sidelobe-reader.
class NeedsIsolation : public std::exception {};

/// A reader holds one of these for as long as a library parses the file. Outside sidelobe-reader, making one
/// throws NeedsIsolation.
class ForeignCode {
public:
    explicit ForeignCode(const Input& input);
    ~ForeignCode();
    ForeignCode(const ForeignCode&) = delete;
    ForeignCode& operator=(const ForeignCode&) = delete;

private:
    Supervisor* supervisor_;
};

} // namespace sidelobe::io
