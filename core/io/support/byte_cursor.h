#pragma once

#include "core/base/platform/file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace sidelobe::io {

/// A read that reaches past the end of a file or of one of its parts.
class CutShort : public Error {
public:
    explicit CutShort(const Path& path)
        : Error(fileError(path, "is cut short or damaged: it ends in the middle of a header.")) {}
};

/// The number whose bytes start at `bytes`.
template <class Number>
Number numberAt(const void* bytes, bool bigEndian = false) {
    std::array<char, sizeof(Number)> copy{};
    std::memcpy(copy.data(), bytes, copy.size());
    if (bigEndian)
        std::reverse(copy.begin(), copy.end());
    return std::bit_cast<Number>(copy);
}

/// Reads headers through a small buffer. It checks each size against the end before it allocates anything.
class ByteCursor {
public:
    explicit ByteCursor(const InputFile& file, int64_t position = 0);

    bool bigEndian = false;

    int64_t position() const { return position_; }
    int64_t remaining() const { return end_ - position_; }
    void seek(int64_t position);
    void skip(uint64_t bytes);

    /// The view lasts until the next read.
    std::string_view bytes(uint64_t count);
    /// A field of fixed width, up to its first zero byte and without padding.
    std::string text(uint64_t width);
    /// Up to and past the next line feed, without the line end.
    std::string line();

    template <class Number>
    Number read() {
        return numberAt<Number>(bytes(sizeof(Number)).data(), bigEndian);
    }

    template <class Number>
    Number readAt(int64_t position) {
        seek(position);
        return read<Number>();
    }

    /// A 64-bit size, held low enough that sums of a few cannot overflow.
    int64_t readSize() { return int64_t(std::min(read<uint64_t>(), uint64_t(1) << 60)); }

private:
    const InputFile& file_;
    int64_t end_;
    int64_t position_ = 0;
    int64_t bufferStart_ = 0;
    std::string buffer_;
};

} // namespace sidelobe::io
