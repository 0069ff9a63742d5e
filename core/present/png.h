#pragma once

#include <cstdint>
#include <string_view>

namespace sidelobe {

struct PictureSize {
    int64_t width = 0;
    int64_t height = 0;
};

/// What the header of a PNG file says. It is empty for any other bytes.
inline PictureSize pngSize(std::string_view bytes) {
    if (bytes.size() < 24 || !bytes.starts_with("\x89PNG\r\n\x1a\n") || bytes.substr(12, 4) != "IHDR")
        return {};
    const auto numberAt = [&](size_t at) {
        int64_t number = 0;
        for (const char byte : bytes.substr(at, 4))
            number = number << 8 | uint8_t(byte);
        return number;
    };
    return {numberAt(16), numberAt(20)};
}

} // namespace sidelobe
