#include "core/io/text/likeness.h"

#include "core/io/support/names.h"

#include <algorithm>
#include <map>

namespace sidelobe::io {
namespace {

constexpr int64_t probeBytes = 4096;

/// Loggers leave zero bytes around their lines, and a run of them where their power failed. The first do not
/// count, and a run counts once.
int64_t countControls(std::string_view bytes) {
    int64_t count = 0;
    for (size_t at = 0; at < bytes.size(); ++at) {
        const auto byte = static_cast<unsigned char>(bytes[at]);
        if (byte != 0) {
            // Quiet samples of 8 bits lie around 0x7f.
            count += (byte < ' ' && byte != '\t' && !isLineEnd(char(byte))) || byte == 0x7f;
            continue;
        }
        const size_t end = std::min(bytes.find_first_not_of('\0', at), bytes.size());
        if (end < bytes.size() && !isLineEnd(bytes[end]) && at > 0 && !isLineEnd(bytes[at - 1]))
            ++count;
        at = end - 1;
    }
    return count;
}

/// Many binary formats start with a header of text.
bool turnsBinary(const TextFile& text) {
    const auto isBinaryAt = [&](int64_t offset) {
        std::string bytes = bytesAt(text.file(), offset, std::min(probeBytes, text.end - offset));
        std::erase(bytes, '\0');
        return countControls(bytes) > 1 + std::ssize(bytes) / 50;
    };
    return isBinaryAt((text.begin + text.end) / 2) || isBinaryAt(std::max(text.begin, text.end - probeBytes));
}

/// Whether the rows differ much in their numbers of cells, as in a list of settings.
bool isRagged(const Shape& shape) {
    std::map<size_t, int64_t> byWidth;
    int64_t most = 0;
    for (const Row& row : shape.rows)
        most = std::max(most, ++byWidth[row.cells.size()]);
    return 3 * most < 2 * std::ssize(shape.rows);
}

} // namespace

bool hasTextExtension(const Input& input) {
    return isOneOf(input.extension, "csv tsv txt lvm");
}

bool looksLikeText(std::string_view bytes) {
    bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
    constexpr size_t enoughBytes = 1000;
    if (bytes.size() > enoughBytes &&
        std::ranges::none_of(bytes, [](unsigned char byte) { return byte < 0x40; }))
        return false;
    return !bytes.empty() && countControls(bytes) <= 1 + std::ssize(bytes) / 200;
}

void refuseChanceRows(const Input& input, const TextFile& text, const Shape& shape) {
    if (input.options.separator || input.options.skipRows > 0)
        return;
    int64_t valueBytes = 0;
    for (const Row& row : shape.rows)
        for (size_t column = 0; column < std::min(row.cells.size(), shape.columns.size()); ++column)
            valueBytes += isValue(shape.columns[column]) && isValue(row.kinds[column])
                              ? std::ssize(row.cells[column])
                              : 0;
    constexpr size_t enoughRows = 32;
    const bool named = hasTextExtension(input);
    const bool few = shape.rows.size() < enoughRows;
    const Line& last = shape.rows.back().line;
    // More tables may follow one that has ended.
    const int64_t end = few && !shape.ended ? std::min(text.end, last.offset + (64 << 10))
                                            : last.offset + std::ssize(last.text);
    // However long its header is, a short table that ends the file is no chance.
    constexpr size_t leastRows = 5;
    const bool endsFile =
        shape.rows.size() >= leastRows && last.offset + std::ssize(last.text) + 4 >= text.end;
    const int64_t begin = few && !named && !endsFile ? text.begin : shape.firstLine.offset;
    const bool sparse = valueBytes * (named ? 200 : 20) < end - begin;
    if (sparse || (few && !named && isRagged(shape)) || ((few || !named) && turnsBinary(text)))
        throw input.needs(named ? "separator" : "format",
                          "is not in a format that Sidelobe knows: it starts as text, but is no table of "
                          "numbers. If it is one, give --separator. If it holds raw samples, give their type "
                          "with --format.");
}

} // namespace sidelobe::io
