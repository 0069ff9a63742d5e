#pragma once

#include <cstddef>
#include <span>

namespace sidelobe {

/// Standard input as bytes. The destructor closes it, so that the program before it in a pipe ends too.
class StandardInput {
public:
    StandardInput();
    ~StandardInput();
    StandardInput(const StandardInput&) = delete;
    StandardInput& operator=(const StandardInput&) = delete;

    bool isTerminal() const;
    /// Waits for some bytes, and returns how many. That is 0 only at the end. Throws an Error.
    size_t read(std::span<std::byte> out) const;
};

} // namespace sidelobe
