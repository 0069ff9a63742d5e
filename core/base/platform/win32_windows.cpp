#include "core/base/platform/win32.h"

#include <algorithm>
#include <array>

namespace sidelobe::win32 {

DWORD transferSize(size_t bytes) {
    constexpr size_t mostBytes = 16 << 20;
    return DWORD(std::min(bytes, mostBytes));
}

std::wstring widen(std::string_view utf8) {
    std::wstring text(utf8.size(), L'\0');
    text.resize(
        MultiByteToWideChar(CP_UTF8, 0, utf8.data(), int(utf8.size()), text.data(), int(text.size())));
    return text;
}

std::string narrow(std::wstring_view text) {
    constexpr size_t mostBytesPerUnit = 3;
    std::string utf8(text.size() * mostBytesPerUnit, '\0');
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), int(text.size()), utf8.data(), int(utf8.size()),
                                    nullptr, nullptr));
    return utf8;
}

std::string errorText(DWORD code) {
    std::array<wchar_t, 512> buffer{};
    const DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    const DWORD length = FormatMessageW(flags, nullptr, code, 0, buffer.data(), buffer.size(), nullptr);
    if (length == 0)
        return "Windows error " + std::to_string(code);
    const std::wstring_view text(buffer.data(), length);
    return narrow(text.substr(0, text.find_last_not_of(L". \r\n") + 1));
}

} // namespace sidelobe::win32
