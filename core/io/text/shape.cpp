#include "core/io/text/shape.h"

#include "core/base/text.h"
#include "core/io/text/table_breaks.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

using enum CellKind;

bool hasValue(const Row& row) {
    return !row.comment && std::ranges::any_of(row.kinds, isValue);
}

bool hasTextInSameColumns(const Row& one, const Row& other) {
    for (size_t column = 0; column < std::max(one.kinds.size(), other.kinds.size()); ++column)
        if ((one.kind(column) == Text) != (other.kind(column) == Text))
            return false;
    return true;
}

/// The longest run of like rows, which surely lies in the table. Rows that start with text may be settings,
/// so they count for less.
std::span<const Row> longestRun(std::span<const Row> rows) {
    std::span<const Row> best;
    size_t bestWeight = 0;
    for (size_t first = 0, end = 0; first < rows.size(); first = std::max(end, first + 1)) {
        end = first;
        while (end < rows.size() && hasValue(rows[end]) && hasTextInSameColumns(rows[first], rows[end]))
            ++end;
        const size_t weight = (end - first) * (rows[first].kind(0) == Text ? 1 : 20);
        if (weight > 0 && weight >= bestWeight) {
            best = rows.subspan(first, end - first);
            bestWeight = weight;
        }
    }
    return best;
}

std::vector<CellKind> columnKinds(std::span<const Row> rows) {
    std::vector<std::array<size_t, 5>> counts;
    for (const Row& row : rows) {
        counts.resize(std::max(counts.size(), row.kinds.size()));
        for (size_t column = 0; column < row.kinds.size(); ++column)
            ++counts[column][size_t(row.kinds[column])];
    }
    std::vector<CellKind> kinds;
    for (auto& count : counts) {
        count[size_t(Empty)] = count[size_t(Missing)] = 0;
        kinds.push_back(CellKind(std::ranges::max_element(count) - count.begin()));
    }
    return kinds;
}

/// A name, a value, perhaps a unit, and then two columns of data: "Record Length,2500,,0.000,1.84". The first
/// settings may stand beside the data's header.
void findSettingsBeside(Shape& shape, std::span<const Row> rows) {
    constexpr size_t width = 3;
    constexpr ptrdiff_t mostHeaderRows = 3;
    const auto first = std::ranges::find_if(rows, hasValue);
    const std::span<const Row> top(first, first + std::min(mostHeaderRows + 1, rows.end() - first));
    for (size_t column = 0; !top.empty() && column + width < shape.columns.size(); ++column) {
        const auto startsBlock = [&](const Row& row) {
            return row.kind(column) == Text && row.kind(column + 1) != Empty &&
                   !isValue(row.kind(column + 2)) && row.kind(column + 3) == Number &&
                   row.kind(column + 4) == Number;
        };
        const bool unused = shape.columns[column] == Empty && shape.columns[column + 1] == Empty;
        if (std::ranges::any_of(top, startsBlock) && (unused || first->cell(column) == "Record Length")) {
            shape.settingsColumns.push_back(column);
            std::fill_n(shape.columns.begin() + ptrdiff_t(column), width, Text);
        }
    }
}

/// Such as "approx. 0.5" or "?12.25", but not a name such as "t0", "Channel 1" or "Time (0.1 s)".
bool isDirtyValue(std::string_view cell) {
    const size_t first = cell.find_first_of("0123456789");
    if (first == std::string_view::npos || namesTime(splitLabel(cell).name) == TimeName::Yes)
        return false;
    const std::string_view digits = cell.substr(first, cell.find_last_of("0123456789") + 1 - first);
    const auto isLetter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
    return isValue(kindOf(digits)) &&
           (digits.find_first_of(".,:") != std::string_view::npos || std::ranges::none_of(cell, isLetter));
}

/// Whether the row has a value in every column in which `model` has one.
bool isAsFull(const Shape& shape, const Row& row, const Row& model) {
    for (size_t column = 0; column < model.kinds.size(); ++column)
        if (isValue(shape.columns[column]) && isValue(model.kind(column)) && row.kind(column) == Empty)
            return false;
    return shape.fits(row);
}

size_t firstDataRow(const Shape& shape, std::span<const Row> rows, std::span<const Row> run) {
    const Row& model = run[run.size() / 2];
    size_t first = 0;
    while (&rows[first] != &model &&
           !(isAsFull(shape, rows[first], model) && isAsFull(shape, rows[first + 1], model)))
        ++first;
    // The rows before that one may lack a cell, or have a word such as "over" in one.
    const size_t lead = size_t(std::ranges::find_if(shape.columns, isValue) - shape.columns.begin());
    const auto belongs = [&](const Row& row) {
        const bool wide = row.cells.size() >= model.cells.size();
        const bool missing = std::ranges::count(row.kinds, Text) == 0 && row.kind(lead) == Missing;
        const bool led = row.kind(lead) == shape.columns[lead] && (lead == 0 || row.kind(0) != Text) &&
                         2 * std::ranges::count(row.kinds, Text) <= std::ssize(row.kinds);
        const bool ragged = row.cells.size() > 1 && std::ranges::count(row.kinds, Text) == 0;
        const bool dirty = shape.lacksOnlyItsLead(row) && isDirtyValue(row.cell(lead));
        return (wide && (shape.fits(row) || missing || dirty)) || (led && (wide || ragged));
    };
    for (size_t above = first; above > 0 && (rows[above - 1].comment || belongs(rows[above - 1])); --above)
        if (!rows[above - 1].comment)
            first = above - 1;
    // A row of one number could be a count or a setting, but not if it stands below the columns' names.
    size_t above = first;
    while (above > 0 && !rows[above - 1].comment && rows[above - 1].cells.size() == 1 &&
           rows[above - 1].kind(0) == shape.columns[0] && lead == 0)
        --above;
    const bool named =
        above > 0 && std::ranges::count(rows[above - 1].kinds, Text) == std::ssize(model.kinds);
    return named && shape.separator != ' ' ? above : first;
}

/// pandas heads unnamed columns with 0, 1, 2.
bool isNumberedHeader(const Row& row, const Row& next) {
    const size_t skipped = row.kind(0) == Empty ? 1 : 0;
    for (size_t column = skipped; column < row.cells.size(); ++column)
        if (row.cells[column] != std::to_string(column - skipped))
            return false;
    const bool fractions = next.cells.back().find_first_of(".,") != std::string_view::npos;
    return skipped == 1 ? next.cell(0) == "0" : fractions && row.cells.size() > 2;
}

/// Among the rows above a table, of which the first `skipped` lie above its heading too. A few that mix
/// numbers and text are only settings.
size_t countStrayRows(std::span<const Row> above, size_t skipped) {
    constexpr int64_t tooManyForSettings = 8;
    const auto startsWithValue = [](const Row& row) { return !row.comment && isValue(row.kind(0)); };
    const auto isNumbers = [](const Row& row) {
        return hasValue(row) && std::ranges::count(row.kinds, Text) == 0;
    };
    const int64_t led = std::ranges::count_if(above, startsWithValue);
    return size_t(led >= tooManyForSettings ? led : std::ranges::count_if(above.first(skipped), isNumbers));
}

/// Separators are compared by all the lines, since a wrong one hides where tables end.
enum class Reach { AllLines, FirstTable };

Shape shapeWith(char separator, std::span<const Line> lines, Reach reach) {
    std::vector<Row> rows;
    for (const Line& line : lines)
        if (Row row = splitRow(line, separator); std::ranges::count(row.kinds, Empty) < std::ssize(row.kinds))
            rows.push_back(std::move(row));
    Shape shape{separator};
    findAffixes(rows, shape);
    const std::span<const Row> table = reach == Reach::FirstTable ? firstTableAmong(rows) : rows;
    const size_t skipped = size_t(table.data() - rows.data());
    const std::span<const Row> run = longestRun(table);
    if (run.empty())
        return shape;
    shape.columns = columnKinds(run);
    findSettingsBeside(shape, table);
    if (std::ranges::none_of(shape.columns, isValue))
        return shape;
    size_t first = skipped + firstDataRow(shape, table, run);
    if (first + 1 < skipped + table.size() && isNumberedHeader(rows[first], rows[first + 1]))
        ++first;
    shape.firstLine = rows[first].line;
    shape.ended = skipped + table.size() < rows.size();
    shape.strayRows = countStrayRows(std::span(rows).first(first), skipped);
    for (size_t index = 0; index < skipped + table.size(); ++index) {
        if (index < first)
            shape.above.push_back(std::move(rows[index]));
        else if (shape.fits(rows[index]))
            shape.rows.push_back(std::move(rows[index]));
    }
    return shape;
}

/// The digits that the table's values account for. The right separator leaves none in cells of text.
double scoreOf(const Shape& shape) {
    double digits = 0;
    for (const Row& row : shape.rows)
        for (size_t column = 0; column < std::min(row.cells.size(), shape.columns.size()); ++column)
            if (isValue(shape.columns[column]) && isValue(row.kinds[column]))
                digits += 0.01 + double(std::ranges::count_if(row.cells[column], isDigit));
    if (shape.separator != ' ')
        return digits;
    // Spaces also split titles and dates, so they must do clearly better. Under a header such as "a,b", they
    // are the last resort.
    const Row* header = shape.above.empty() ? nullptr : &shape.above.back();
    const bool commaHeader = header && !header->comment && header->cells.size() == 1 &&
                             header->line.text.find(',') != std::string_view::npos;
    return (commaHeader ? 0.01 : 0.9) * digits;
}

/// Rows such as "12,5" are two integers, or one number with a decimal comma. Returns the separator.
char settleCommas(const Input& input, const Shape& shape) {
    const auto isOneNumber = [](const Row& row) {
        const auto quantity = splitQuantity(trimmed(row.line.text));
        const std::string_view text = quantity ? quantity->number : trimmed(row.line.text);
        return text.find_first_of("\". ") == std::string_view::npos && parseCell(text, ',');
    };
    const auto split = std::ranges::find_if(shape.rows, [](const Row& row) { return row.cells.size() == 2; });
    if (split == shape.rows.end() || !std::ranges::all_of(shape.rows, isOneNumber))
        return ',';
    if (input.options.decimalMark)
        return input.options.decimalMark == ',' ? ';' : ',';
    // Integers may be padded with zeros, so two clear names count for more than that. A title has a space
    // after its comma.
    const Row* header = shape.above.empty() ? nullptr : &shape.above.back();
    if (header && header->cells.size() == 2 && !header->cell(1).empty() &&
        !isOneOf(baseUnit(header->cell(1)), "V Pa") && header->line.text.find(", ") == std::string_view::npos)
        return ',';
    const auto showsFraction = [](const Row& row) {
        const std::string_view second = row.cell(1);
        return row.cell(0) == "-0" || (second.size() > 1 && second[0] == '0' && isDigit(second[1]));
    };
    if (std::ranges::any_of(shape.rows, showsFraction))
        return ';';
    if (header && !header->comment)
        return header->cells.size() > 1 ? ',' : ';';
    const auto fallsOrStays = [](const Row& row, const Row& next) {
        return parseCell(next.cell(0), '.') <= parseCell(row.cell(0), '.');
    };
    if (shape.rows.size() > 8 && std::ranges::adjacent_find(shape.rows, fallsOrStays) == shape.rows.end())
        return ',';
    throw input.needs("decimal",
                      fmt::format("line {}, \"{}\", is either two columns or one number with a "
                                  "decimal comma. Say which with --decimal point or --decimal comma.",
                                  split->line.number, split->line.text));
}

} // namespace

Row splitRow(const Line& line, char separator) {
    const size_t mark = commentMarkLength(line.text, separator);
    Row row{line, mark > 0, splitCells(line.text.substr(mark), separator)};
    row.kinds.resize(row.cells.size());
    std::ranges::transform(row.cells, row.kinds.begin(), kindOf);
    return row;
}

bool Shape::fits(const Row& row) const {
    bool anyValue = false;
    for (size_t column = 0; column < std::min(columns.size(), row.kinds.size()); ++column) {
        const CellKind kind = row.kinds[column];
        const bool wanted = isValue(columns[column]);
        const bool strayText = kind == Text && (wanted || (column == 0 && columns[0] == Empty));
        if (strayText || (wanted && isValue(kind) && kind != columns[column]))
            return false;
        anyValue |= wanted && isValue(kind);
    }
    return anyValue && !row.comment;
}

bool Shape::lacksOnlyItsLead(const Row& row) const {
    const size_t lead = size_t(std::ranges::find_if(columns, isValue) - columns.begin());
    for (size_t column = lead + 1; column < columns.size(); ++column)
        if (isValue(columns[column]) && row.kind(column) != columns[column])
            return false;
    return !row.comment && row.kind(lead) == Text && std::ranges::count_if(columns, isValue) > 1;
}

void dropFirstRow(Shape& shape) {
    shape.above.push_back(std::move(shape.rows.front()));
    shape.rows.erase(shape.rows.begin());
    shape.firstLine = shape.rows.front().line;
    shape.countsDropped = true;
}

char findSeparator(const Input& input, std::span<const Line> lines) {
    if (input.options.separator)
        return *input.options.separator;
    // The letter after LabVIEW's mark is the file's separator.
    if (!lines.empty() && lines[0].text.starts_with("LabVIEW Measurement\t"))
        return '\t';
    Shape best = shapeWith(',', lines, Reach::AllLines);
    double bestScore = scoreOf(best);
    for (const char separator : {'\t', ';', '|', ' '}) {
        const auto holdsIt = [&](const Line& line) { return line.text.find(separator) != std::string::npos; };
        input.control.throwIfStopped();
        if (separator != ';' && std::ranges::none_of(lines, holdsIt))
            continue;
        Shape shape = shapeWith(separator, lines, Reach::AllLines);
        // Tabs around a single column look like blanks, but its header shows that they are not.
        const bool tabbedHeader = separator == '\t' && best.columns.size() == 1 && shape.columns.size() > 1 &&
                                  !shape.above.empty() &&
                                  shape.above.back().cells.size() >= shape.columns.size();
        if (const double score = scoreOf(shape); score > bestScore || (score == bestScore && tabbedHeader)) {
            best = std::move(shape);
            bestScore = score;
        }
    }
    return best.separator == ',' ? settleCommas(input, best) : best.separator;
}

Shape findShape(char separator, std::span<const Line> lines) {
    return shapeWith(separator, lines, Reach::FirstTable);
}

} // namespace sidelobe::io
