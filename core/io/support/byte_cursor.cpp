#include "core/io/support/byte_cursor.h"

#include "core/base/text.h"
#include "core/io/support/limits.h"

namespace sidelobe::io {

ByteCursor::ByteCursor(const InputFile& file, int64_t position) : file_(file), end_(file.size()) {
    seek(position);
}

void ByteCursor::seek(int64_t position) {
    if (position < 0 || position > end_)
        throw CutShort(file_.path());
    position_ = position;
}

void ByteCursor::skip(uint64_t bytes) {
    if (bytes > uint64_t(remaining()))
        throw CutShort(file_.path());
    position_ += int64_t(bytes);
}

std::string_view ByteCursor::bytes(uint64_t count) {
    const int64_t start = position_;
    skip(count);
    if (count > limits::metadataBytes)
        throw fileError(file_.path(), "is damaged: a header field is larger than the limit of 64 MiB.");
    if (start < bufferStart_ || position_ > bufferStart_ + std::ssize(buffer_)) {
        constexpr int64_t readAhead = 8192;
        buffer_.resize(size_t(std::min(end_, position_ + readAhead) - start));
        bufferStart_ = start;
        file_.read(start, std::as_writable_bytes(std::span(buffer_)));
    }
    return std::string_view(buffer_).substr(size_t(start - bufferStart_), count);
}

std::string ByteCursor::text(uint64_t width) {
    const std::string_view field = bytes(width);
    return std::string(trimmed(field.substr(0, field.find('\0'))));
}

std::string ByteCursor::line() {
    std::string found;
    do {
        const int64_t start = position_;
        const std::string_view piece = bytes(uint64_t(std::clamp<int64_t>(remaining(), 1, 256)));
        const size_t feed = piece.find('\n');
        found += piece.substr(0, feed);
        if (feed != std::string_view::npos) {
            position_ = start + int64_t(feed) + 1;
            break;
        }
        if (std::ssize(found) > limits::lineBytes)
            throw fileError(file_.path(), "has a line that is longer than the limit of 1 MiB.");
    } while (remaining() > 0);
    while (found.ends_with('\r'))
        found.pop_back();
    return found;
}

} // namespace sidelobe::io
