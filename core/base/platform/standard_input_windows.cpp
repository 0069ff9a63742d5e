#include "core/base/platform/standard_input.h"

#include "core/base/error.h"
#include "core/base/platform/win32.h"

#include <cstdio>

namespace sidelobe {

// ReadFile translates no line ends, so the handle needs no binary mode.
StandardInput::StandardInput() = default;

StandardInput::~StandardInput() {
    std::freopen("NUL", "r", stdin);
}

bool StandardInput::isTerminal() const {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode) != 0;
}

size_t StandardInput::read(std::span<std::byte> out) const {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD count = 0;
    // From a pipe that is still open, no bytes are only an empty write.
    do {
        if (ReadFile(input, out.data(), win32::transferSize(out.size()), &count, nullptr))
            continue;
        if (GetLastError() == ERROR_BROKEN_PIPE)
            return 0;
        throw Error(ErrorKind::InputOutput, "Standard input cannot be read: " + win32::errorText() + ".");
    } while (count == 0 && PeekNamedPipe(input, nullptr, 0, nullptr, nullptr, nullptr));
    return count;
}

} // namespace sidelobe
