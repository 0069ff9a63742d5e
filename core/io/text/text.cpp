#include "core/io/readers.h"
#include "core/io/support/limits.h"
#include "core/io/text/likeness.h"
#include "core/io/text/table.h"

#include <QStringConverter>

#include <algorithm>

namespace sidelobe::io {
namespace {

/// Looks further only if the table has not clearly begun. The shape points into `storage`.
Shape findTable(const Input& input, const TextFile& text, std::string& storage,
                std::optional<char> separator = {}) {
    constexpr size_t enoughRows = 32;
    constexpr size_t mostLines = 50'000;
    for (int64_t bytes = 64 << 10;; bytes *= 8) {
        const std::vector<Line> lines = text.firstLines(bytes, storage);
        const auto searched = std::span(lines).first(std::min(lines.size(), mostLines));
        Shape shape = findShape(separator ? *separator : findSeparator(input, searched), searched);
        // Rows that start with text may still be the settings.
        const bool begun =
            shape.rows.size() >= enoughRows && (shape.columns[0] != CellKind::Text || bytes > 64 << 10);
        const bool isLast = text.begin + bytes >= text.end || bytes >= limits::preambleBytes;
        if (begun || ((isLast || shape.ended) && !shape.rows.empty()))
            return shape;
        if (isLast)
            throw input.needs(
                hasTextExtension(input) ? "separator" : "format",
                fmt::format(
                    "is text, but no rows of numbers were found in it (the first 4 MiB and 50000 lines "
                    "are searched). If it has some, give --separator or --skip-rows.{}",
                    hasTextExtension(input) ? ""
                                            : " If it holds raw samples, give their type with --format."));
    }
}

/// A few long rows, such as a row vector that MATLAB saved, turned so that each becomes a column.
std::optional<std::string> turned(const Shape& shape, const TextFile& text) {
    const size_t width = shape.columns.size();
    const Line& last = shape.rows.back().line;
    const bool whole = last.offset + std::ssize(last.text) + 4 >= text.end;
    const bool named = !shape.above.empty() && 2 * shape.above.back().cells.size() > width;
    if (!whole || named || width < 32 || width < 8 * shape.rows.size())
        return std::nullopt;
    std::string columns;
    for (size_t column = 0; column < width; ++column) {
        for (const Row& row : shape.rows)
            columns.append(row.cell(column)).append(&row == &shape.rows.back() ? "\n" : "\t");
    }
    return columns;
}

int64_t lengthOf(const Recording& recording) {
    return recording.channels.empty() ? 0 : recording.channels[0].sampleCount();
}

void append(Recording later, int tableNumber, Recording& recording) {
    for (Channel& channel : later.channels) {
        if (!channel.name.empty())
            channel.name += fmt::format(" (table {})", tableNumber);
        recording.channels.push_back(std::move(channel));
    }
    for (const auto messages : {&Recording::notes, &Recording::warnings})
        for (const std::string& message : later.*messages)
            (recording.*messages).push_back(fmt::format("Table {}: {}", tableNumber, message));
}

/// Each table below the first gives channels of its own.
Recording readEachTable(Input& input, TextFile& text, Shape& firstShape) {
    Table table = readTable(input, text, firstShape);
    Recording recording = std::move(table.recording);
    std::vector<std::string> findings;
    const int64_t secondLine = table.next ? table.next->number : 0;
    int count = 1;
    while (table.next) {
        const int64_t line = table.next->number;
        text.begin = table.next->offset;
        text.firstLineNumber = line;
        const auto leaveOut = [&](const std::string& why) {
            findings.push_back(fmt::format("Line {} and those below it were left out, as {}. --skip-rows {} "
                                           "reads them, and --tables join takes them as more rows.",
                                           line, why, line - 1));
        };
        if (count == limits::tables) {
            leaveOut(fmt::format("the limit is {} tables", limits::tables));
            break;
        }
        try {
            std::string storage;
            Shape shape = findTable(input, text, storage, firstShape.separator);
            table = readTable(input, text, shape, &table.header);
        } catch (const NeedsOptions&) {
            leaveOut("they do not read as a table");
            break;
        }
        constexpr int64_t longestSummary = 16;
        if (!table.next && lengthOf(table.recording) <= std::min(longestSummary, lengthOf(recording) / 10)) {
            leaveOut("they look like a summary");
            break;
        }
        append(std::move(table.recording), ++count, recording);
        input.checkChannelCount(std::ssize(recording.channels));
    }
    if (count > 1)
        findings.insert(findings.begin(),
                        fmt::format("The file has {} tables, the second from line {} on. Each gives channels "
                                    "of its own; --tables join reads them as one.",
                                    count, secondLine));
    recording.warnings.insert(recording.warnings.begin(), findings.begin(), findings.end());
    return recording;
}

} // namespace

Recording readTables(Input& input, TextFile& text, std::optional<char> separator) {
    std::string storage;
    Shape shape = findTable(input, text, storage, separator);
    if (!separator)
        refuseChanceRows(input, text, shape);
    const auto columns = turned(shape, text);
    if (!columns)
        return readEachTable(input, text, shape);

    TextFile turnedText(input, *columns);
    std::string turnedStorage;
    Shape turnedShape = findTable(input, turnedText, turnedStorage);
    Recording recording = readTable(input, turnedText, turnedShape).recording;
    recording.notes.insert(recording.notes.begin(),
                           "The samples run along the rows, which were read as columns.");
    return recording;
}

bool isText(const Input& input) {
    return looksLikeText(input.head) || QStringConverter::encodingForData(QByteArrayView(input.head)) ||
           !input.options.encoding.empty() || hasTextExtension(input);
}

Recording readText(Input& input) {
    TextFile text(input);
    if (text.begin < text.end && !looksLikeText(bytesAt(text.file(), text.begin, 4096)))
        throw input.needs("encoding",
                          "does not read as text. If it is UTF-16 without a byte-order mark, give "
                          "--encoding UTF-16LE; if it is a spreadsheet, save it as XLSX or CSV.");
    return readTables(input, text, std::nullopt);
}

} // namespace sidelobe::io
