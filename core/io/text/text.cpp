#include "core/io/readers.h"
#include "core/io/support/limits.h"
#include "core/io/text/table_channels.h"

#include <QStringConverter>

#include <algorithm>

namespace sidelobe::io {
namespace {

constexpr int64_t tailBytes = 16 << 10;

bool hasTextExtension(const Input& input) {
    return isOneOf(input.extension, "csv tsv txt lvm");
}

bool looksLikeText(std::string_view head) {
    head = head.substr(0, head.find_last_not_of('\0') + 1);
    const auto isControl = [](unsigned char byte) {
        return byte < ' ' && byte != '\t' && !isLineEnd(char(byte));
    };
    return !head.empty() && std::ranges::count_if(head, isControl) <= 1 + std::ssize(head) / 200;
}

/// Looks further only if the table has not clearly begun. The shape points into `storage`.
Shape findTable(const Input& input, const TextFile& text, std::string& storage) {
    constexpr size_t enoughRows = 32;
    constexpr size_t mostLines = 50'000;
    for (int64_t bytes = 64 << 10;; bytes *= 8) {
        const std::vector<Line> lines = text.firstLines(bytes, storage);
        Shape shape = findShape(input, std::span(lines).first(std::min(lines.size(), mostLines)));
        // Rows that start with text may still be the settings.
        const bool begun =
            shape.rows.size() >= enoughRows && (shape.columns[0] != CellKind::Text || bytes > 64 << 10);
        const bool isLast = text.begin + bytes >= text.end || bytes >= limits::preambleBytes;
        if (begun || (isLast && !shape.rows.empty()))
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

/// Whether the text breaks off within its last number: all those above have the same digits after their mark,
/// and it has fewer.
bool endsWithinNumber(std::span<const Row> rows, int64_t end) {
    constexpr size_t enoughRows = 32;
    if (rows.size() <= enoughRows || rows.back().line.offset + std::ssize(rows.back().line.text) != end)
        return false;
    const auto tailLength = [](const Row& row) {
        const std::string_view cell = row.cells.back();
        return cell.size() - std::min(cell.find_last_of(".,"), cell.size());
    };
    const size_t usual = tailLength(rows[0]);
    const auto isUsual = [&](const Row& row) {
        return row.kinds.back() == CellKind::Number && tailLength(row) == usual;
    };
    return rows.back().kinds.back() == CellKind::Number && tailLength(rows.back()) < usual &&
           std::ranges::all_of(rows.first(rows.size() - 1), isUsual);
}

/// Leaves out totals and remarks below the last row. Returns where the rows end.
int64_t endOfRows(const Shape& shape, const Plan& plan, std::span<const Row> lastRows, int64_t end,
                  Recording& recording) {
    if (endsWithinNumber(lastRows, end)) {
        recording.warnings.push_back(
            fmt::format("The file is cut short within its last row, \"{}\", which was left out.",
                        lastRows.back().line.text.substr(0, 60)));
        return lastRows.back().line.offset;
    }
    const size_t time = size_t(std::ranges::find_if(plan.columns, &Column::isTime) - plan.columns.begin());
    const auto isRow = [&](const Row& row) {
        if (row.comment || time < plan.columns.size())
            return !row.comment && isValue(row.kind(time));
        const bool noText = std::ranges::count(row.kinds, CellKind::Text) == 0;
        const bool missing = std::ranges::count(row.kinds, CellKind::Missing) > 0 || row.line.text == "\"\"";
        return shape.fits(row) || (row.kind(0) == CellKind::Number) || (noText && missing);
    };
    const auto last = std::find_if(lastRows.rbegin(), lastRows.rend(), isRow);
    if (last == lastRows.rend())
        return end;
    const auto isRemark = [](const Row& row) {
        return !row.comment && std::ranges::count(row.kinds, CellKind::Empty) < std::ssize(row.kinds);
    };
    if (const auto remark = std::find_if(last.base(), lastRows.end(), isRemark); remark != lastRows.end())
        recording.warnings.push_back(
            fmt::format("{} line(s) below the last row were left out, from \"{}\" on.",
                        std::count_if(remark, lastRows.end(), isRemark), remark->line.text.substr(0, 60)));
    return last->line.offset + std::ssize(last->line.text);
}

Recording readTable(Input& input, TextFile& text, const Shape& shape) {
    Recording recording{.format = input.head.starts_with("LabVIEW Measurement") ? "LabVIEW LVM" : "Text"};
    const Line& first = shape.firstLine;
    const int64_t previewEnd = std::max(first.offset + previewBytes, shape.rows.back().line.offset);
    const bool shortened = input.preview && previewEnd < text.end;
    text.begin = first.offset;

    std::string storage;
    std::vector<Row> lastRows;
    for (const Line& line : text.lastLines(tailBytes + 4 * std::ssize(first.text), storage))
        lastRows.push_back(splitRow(line, shape.separator));
    const Header header = readHeader(shape);
    const Plan plan = makePlan(input, shape, header, lastRows, recording);
    if (std::ranges::count(plan.columns, Role::Value, &Column::role) == 0)
        throw input.needs("separator", "has a column of time, but none of numbers. If it should have, give "
                                       "--separator or --decimal.");

    int64_t end = 0;
    if (shortened) {
        const std::string start = bytesAt(text.file(), first.offset, previewEnd - first.offset);
        end = first.offset + int64_t(start.find_last_of("\r\n") + 1);
        recording.notes.emplace_back("This is a preview of the first rows.");
    } else {
        end = endOfRows(shape, plan, lastRows, text.end, recording);
    }
    addChannels(input, header, plan, convertTable(input, text.file(), plan, first, end), recording);
    return recording;
}

} // namespace

bool isText(const Input& input) {
    return looksLikeText(input.head) || QStringConverter::encodingForData(QByteArrayView(input.head)) ||
           !input.options.encoding.empty() || hasTextExtension(input);
}

Recording readText(Input& input) {
    TextFile text(input);
    if (text.begin < text.end && !looksLikeText(bytesAt(text.file(), text.begin, 4096)))
        throw input.needs("encoding",
                          "does not read as text. If it is UTF-16 without a byte-order mark, give "
                          "--encoding UTF-16LE; if it is a workbook, save it as CSV.");
    std::string storage;
    const Shape shape = findTable(input, text, storage);
    const auto columns = turned(shape, text);
    if (!columns)
        return readTable(input, text, shape);

    TextFile turnedText(input, *columns);
    std::string turnedStorage;
    Recording recording = readTable(input, turnedText, findTable(input, turnedText, turnedStorage));
    recording.notes.insert(recording.notes.begin(),
                           "The samples run along the rows, which were read as columns.");
    return recording;
}

} // namespace sidelobe::io
