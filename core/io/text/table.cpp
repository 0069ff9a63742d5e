#include "core/io/text/table.h"

#include "core/io/text/makers.h"
#include "core/io/text/own_table.h"
#include "core/io/text/table_channels.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr int64_t tailBytes = 16 << 10;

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

Header headerOf(Shape& shape, const Header* above, Recording& recording) {
    if (auto own = readOwnHeader(shape, recording))
        return std::move(*own);
    if (auto known = readMakersHeader(shape, recording))
        return std::move(*known);
    Header header = readHeader(shape);
    const auto nameOf = [](const Heading& heading) { return heading.label.name; };
    const bool alike =
        above && above->columns.size() == header.columns.size() &&
        (header.namesLine == 0 || std::ranges::equal(header.columns, above->columns, {}, nameOf, nameOf));
    return alike && header.rateSetting.empty() ? *above : header;
}

/// Whether the first row only says how many rows, and perhaps columns, follow. A sample may have that value
/// by chance, but then it is like the others.
bool startsWithCounts(const Shape& shape, int64_t rowCount) {
    constexpr size_t enoughRows = 8;
    if (shape.rows.size() <= enoughRows || shape.rows[0].line.offset != shape.firstLine.offset)
        return false;
    const Row& first = shape.rows[0];
    const std::string count = std::to_string(rowCount - 1);
    const auto isSize = [&](std::string_view cell) {
        return cell.empty() || cell == count || cell == std::to_string(shape.rows[1].cells.size());
    };
    const size_t column = size_t(std::ranges::find(first.cells, count) - first.cells.begin());
    const auto isUnlike = [&](const Row& row) {
        const std::string_view cell = row.cell(column);
        return cell.find_first_of(".,") != std::string_view::npos ||
               2 * std::abs(parseCell(cell, '.').value_or(0)) < double(rowCount);
    };
    return column < first.cells.size() && std::ranges::all_of(first.cells, isSize) &&
           std::ranges::all_of(std::span(shape.rows).subspan(1), isUnlike);
}

} // namespace

Table readTable(Input& input, TextFile& text, Shape& shape, const Header* above) {
    Recording recording;
    const Header header = headerOf(shape, above, recording);
    const Line first = shape.firstLine;
    const int64_t previewEnd = std::max(first.offset + previewBytes, shape.rows.back().line.offset);
    const bool shortened = input.preview && previewEnd < text.end;
    text.begin = first.offset;

    std::string storage;
    std::list<std::string> bareNumbers;
    std::vector<Row> lastRows;
    for (const Line& line : text.lastLines(tailBytes + 4 * std::ssize(first.text), storage))
        removeAffixes(shape, lastRows.emplace_back(splitRow(line, shape.separator)), bareNumbers);
    const Plan plan = makePlan(input, shape, header, lastRows, recording);
    recording.format = plan.labview ? "LabVIEW LVM" : "Text";
    if (std::ranges::count(plan.columns, Role::Value, &Column::role) == 0)
        throw input.needs("separator", "has a column of time, but none of numbers. If it should have, give "
                                       "--separator or --decimal.");

    int64_t end = 0;
    Recording ending;
    if (shortened) {
        const std::string start = bytesAt(text.file(), first.offset, previewEnd - first.offset);
        end = first.offset + int64_t(start.find_last_of("\r\n") + 1);
        recording.notes.emplace_back("This is a preview of the first rows.");
    } else {
        end = endOfRows(shape, plan, lastRows, text.end, ending);
    }
    const ConvertedTable converted = convertTable(input, text.file(), plan, first, end, Storing::Values);
    if (!shape.countsDropped && startsWithCounts(shape, converted.rowCount)) {
        dropFirstRow(shape);
        Table table = readTable(input, text, shape, above);
        table.recording.warnings.push_back(fmt::format(
            "Line {} gives the number of rows that follow it, and was not taken as a sample.", first.number));
        return table;
    }
    if (!converted.next)
        std::ranges::copy(ending.warnings, std::back_inserter(recording.warnings));
    std::optional<ConvertedTable> stamps;
    const auto stampsIn = [&](size_t slot) {
        if (!stamps)
            stamps = convertTable(input, text.file(), plan, first, end, Storing::Stamps);
        return stamps->bySlot[slot].source;
    };
    addChannels(input, header, plan, converted, stampsIn, recording);
    joinAlternateRows(input, shape, recording);
    if (header.description.empty())
        addScalars(shape, header, recording);
    else
        applyOwnDescription(input, header, recording);
    return {std::move(recording), header, converted.next};
}

} // namespace sidelobe::io
