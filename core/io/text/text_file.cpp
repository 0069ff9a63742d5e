#include "core/io/text/text_file.h"

#include "core/io/support/limits.h"
#include "core/io/text/cells.h"
#include "core/io/text/decoder.h"

#include <QStringConverter>

#include <algorithm>

namespace sidelobe::io {
namespace {

std::vector<Line> splitLines(std::string_view text, int64_t offset, int64_t number) {
    std::vector<Line> lines;
    for (size_t at = 0; at < text.size(); ++number) {
        const size_t end = at + rowLength(text.substr(at));
        const std::string_view line = text.substr(at, end - at);
        if (line.find_first_not_of(" \t") != std::string_view::npos)
            lines.push_back({line, offset + int64_t(at), number});
        number += std::ranges::count(line, '\n');
        at = end + lineEndLength(text.substr(end));
    }
    return lines;
}

} // namespace

Error longLineError(const Input& input) {
    return input.error("has a line that is longer than the limit of 1 MiB. Samples must run down the rows.");
}

TextFile::TextFile(Input& input) : end(input.size), input_(input) {
    const auto marked = QStringConverter::encodingForData(QByteArrayView(input.head));
    if (marked == QStringConverter::Utf8)
        begin = 3;
    else if (marked)
        decode(QStringConverter::nameForEncoding(*marked));
    else if (!input.options.encoding.empty())
        decode(input.options.encoding);

    // Loggers fill their last sector with zeros, and DOS ends a text with 0x1a.
    constexpr int64_t step = 1 << 16;
    for (size_t last = std::string::npos; last == std::string::npos && end > begin;) {
        const int64_t from = std::max(begin, end - step);
        last = bytesAt(file(), from, end - from).find_last_not_of(std::string_view("\0\x1a", 2));
        end = from + int64_t(last + 1);
    }
    if (input.memory != nullptr) {
        const int64_t from = std::max(begin, end - step);
        end = from + int64_t(bytesAt(file(), from, end - from).find_last_of("\r\n") + 1);
    }
    skipRows(input.options.skipRows);
}

TextFile::TextFile(Input& input, std::string_view text) : input_(input) {
    startCopy();
    append(text);
}

void TextFile::append(std::string_view text) {
    scratch_->write(text);
    end = scratch_->size();
}

void TextFile::startCopy() {
    scratch_ = createCacheFile(conversionsName, "never-committed", input_.cache.firstPlace);
    copy_ = std::make_unique<InputFile>(scratch_->temporaryPath());
}

void TextFile::decode(const std::string& encoding) {
    const Decoder decoder = decoderFor(encoding);
    if (!decoder)
        throw Error(ErrorKind::Usage,
                    fmt::format("--encoding {} is not known on this system. Give a name such as "
                                "windows-1252, latin1, shift_jis or UTF-16LE.",
                                encoding));
    startCopy();
    constexpr int64_t step = 1 << 20;
    const int64_t wanted = input_.preview ? std::min(input_.size, 2 * limits::preambleBytes) : input_.size;
    for (int64_t at = 0; at < wanted; at += step) {
        input_.control.throwIfStopped();
        scratch_->write(decoder(bytesAt(input_.file, at, step)));
    }
    end = scratch_->size();
}

void TextFile::skipRows(int64_t count) {
    while (firstLineNumber <= count && begin < end) {
        const std::string block = bytesAt(file(), begin, std::min(end - begin, limits::lineBytes + 3));
        const bool isLast = begin + std::ssize(block) >= end;
        std::string_view rest = block;
        while (firstLineNumber <= count && !rest.empty()) {
            const size_t length = size_t(std::ranges::find_if(rest, isLineEnd) - rest.begin());
            if (length + 3 > rest.size() && !isLast)
                break;
            rest.remove_prefix(length + lineEndLength(rest.substr(length)));
            ++firstLineNumber;
        }
        if (rest.size() == block.size())
            throw longLineError(input_);
        begin += std::ssize(block) - std::ssize(rest);
    }
}

std::vector<Line> TextFile::firstLines(int64_t bytes, std::string& storage) const {
    storage = bytesAt(file(), begin, std::min(bytes, end - begin));
    std::vector<Line> lines = splitLines(storage, begin, firstLineNumber);
    if (std::ranges::any_of(lines,
                            [](const Line& line) { return std::ssize(line.text) > limits::lineBytes; }))
        throw longLineError(input_);
    if (begin + bytes >= end || lines.empty())
        return lines;
    // The last line is not whole, and nor is a cell whose quotes are still open.
    lines.pop_back();
    const auto isOpen = [&](const Line& line) {
        return begin + bytes - line.offset < int64_t(longestQuotedBytes) + std::ssize(line.text) &&
               std::ranges::count(line.text, '"') % 2 != 0;
    };
    if (const auto open = std::ranges::find_if(lines, isOpen); open != lines.begin())
        lines.erase(open, lines.end());
    return lines;
}

std::vector<Line> TextFile::lastLines(int64_t bytes, std::string& storage) const {
    const int64_t from = std::max(begin, end - bytes);
    storage = bytesAt(file(), from, end - from);
    std::vector<Line> lines = splitLines(storage, from, 0);
    if (from > begin && !lines.empty())
        lines.erase(lines.begin());
    return lines;
}

} // namespace sidelobe::io
