#pragma once

// What the *_windows.cpp files share. Nothing outside this folder includes it.

#include <windows.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace sidelobe::win32 {

/// The most that Windows allows in a path or an environment variable.
constexpr DWORD mostCharacters = 32768;

constexpr DWORD shareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

/// The portable headers keep a handle as a number, in which -1 is INVALID_HANDLE_VALUE.
inline HANDLE toHandle(intptr_t number) {
    return reinterpret_cast<HANDLE>(number);
}

inline intptr_t toNumber(HANDLE handle) {
    return reinterpret_cast<intptr_t>(handle);
}

inline OVERLAPPED requestAt(int64_t offset) {
    OVERLAPPED request{};
    request.Offset = DWORD(offset);
    request.OffsetHigh = DWORD(offset >> 32);
    return request;
}

/// As much of a buffer as one ReadFile or WriteFile takes. Network shares refuse very large requests.
DWORD transferSize(size_t bytes);

std::wstring widen(std::string_view utf8);
std::string narrow(std::wstring_view text);

/// The system's words for an error, in UTF-8 and with no full stop.
std::string errorText(DWORD code = GetLastError());

} // namespace sidelobe::win32
