#include "core/io/text/plan.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

/// What the cells of a column say about the decimal mark.
struct MarkEvidence {
    size_t points = 0;
    size_t commas = 0;
    bool integers = false;
    bool grouped = false;          ///< a cell has several marks
    const Row* doubtful = nullptr; ///< has a cell such as 1,234 that reads both ways

    char mark() const { return points + commas == 0 ? '\0' : points >= commas ? '.' : ','; }
};

MarkEvidence weighMarks(const Shape& shape, size_t column) {
    MarkEvidence evidence;
    for (const Row& row : shape.rows) {
        if (row.kind(column) != CellKind::Number)
            continue;
        const auto withPoint = parseCell(row.cell(column), '.');
        const auto withComma = parseCell(row.cell(column), ',');
        evidence.points += withComma ? 0 : 1;
        evidence.commas += withPoint ? 0 : 1;
        const std::string_view cell = row.cell(column);
        evidence.grouped |= cell.find_first_of(".,") != cell.find_last_of(".,");
        evidence.integers |= withPoint == withComma;
        if (withPoint && withComma && withPoint != withComma && !evidence.doubtful)
            evidence.doubtful = &row;
    }
    return evidence;
}

char settleMark(const Input& input, const Shape& shape, size_t column, const MarkEvidence& own,
                char fileMark) {
    if (own.mark() != 0 || fileMark != 0 || !own.doubtful)
        return own.mark() != 0 ? own.mark() : fileMark;
    // Semicolons go with decimal commas, and the other separators with points.
    const std::string_view cell = own.doubtful->cell(column);
    const bool hasComma = cell.find(',') != std::string_view::npos;
    const bool semicolons = shape.separator == ';';
    if (hasComma ? semicolons && shape.columns.size() > 1 : !(semicolons && own.integers))
        return hasComma ? ',' : '.';
    throw doubtfulMark(input, cell, fmt::format("on line {}", own.doubtful->line.number));
}

void chooseDecimalMarks(const Input& input, const Shape& shape, Plan& plan) {
    std::vector<MarkEvidence> evidence;
    MarkEvidence file;
    for (size_t column = 0; column < plan.columns.size(); ++column) {
        const bool used = plan.columns[column].role == Role::Value;
        evidence.push_back(used ? weighMarks(shape, column) : MarkEvidence());
        file.points += evidence.back().points;
        file.commas += evidence.back().commas;
    }
    for (size_t column = 0; column < plan.columns.size(); ++column) {
        const MarkEvidence& own = evidence[column];
        plan.columns[column].decimalMark = input.options.decimalMark
                                               ? *input.options.decimalMark
                                               : settleMark(input, shape, column, own, file.mark());
        plan.columns[column].eitherMark =
            !input.options.decimalMark && own.points > 0 && own.commas > 0 && !own.grouped;
    }
}

/// "0,001,1,5" under two names has lost the difference between its commas.
void refuseSplitDecimals(const Input& input, const Shape& shape, const Header& header) {
    const auto hasPoint = [](const Row& row) { return row.line.text.find('.') != std::string_view::npos; };
    const auto isTooWide = [&](const Row& row) { return row.kind(header.nameCount) == CellKind::Number; };
    if (shape.separator != ',' || header.nameCount == 0 || input.options.decimalMark == '.' ||
        std::ranges::any_of(shape.rows, hasPoint) ||
        2 * std::ranges::count_if(shape.rows, isTooWide) <= std::ssize(shape.rows))
        return;
    throw input.needs("decimal",
                      fmt::format("line {} has {} names, but the rows have more cells, so commas may "
                                  "be both separators and decimal marks. Save the file with "
                                  "semicolons, or give --decimal point if all are integers.",
                                  header.namesLine, header.nameCount));
}

/// A named column that starts empty may have values further down.
bool mayHoldValues(const Shape& shape, const Header& header, size_t column) {
    const CellKind kind = column < shape.columns.size() ? shape.columns[column] : CellKind::Empty;
    const std::string& name = header.columns[column].label.name;
    const bool isSetting = name.find('=') != std::string::npos ||
                           isOneOf(keyOf(name), "start increment xvalue comment comments");
    if (header.columns[column].unused)
        return false;
    return kind == CellKind::Number || (kind == CellKind::Empty && !name.empty() && !isSetting);
}

size_t usualCellCount(const Shape& shape) {
    std::vector<size_t> counts;
    for (const Row& row : shape.rows) {
        size_t count = std::min(row.cells.size(), shape.columns.size());
        while (count > 0 && !isValue(shape.columns[count - 1]))
            --count;
        counts.push_back(count);
    }
    std::ranges::sort(counts);
    return counts[counts.size() / 2];
}

/// A column of "1.2 V" must not vanish as if it held labels.
void warnOfNumbersInText(const Shape& shape, const Header& header, Recording& recording) {
    const Row& row = shape.rows.back();
    for (size_t column = 0; column < shape.columns.size() && shape.settingsColumns.empty(); ++column) {
        const std::string_view cell = row.cell(column);
        const size_t digit = cell.find_first_of("0123456789");
        const bool numeric =
            digit != std::string_view::npos &&
            (digit == 0 || std::string_view("+-.,;$").find(cell[digit - 1]) != std::string_view::npos);
        if (shape.columns[column] == CellKind::Text && numeric && !header.columns[column].givesUnits)
            recording.warnings.push_back(
                fmt::format("Cells such as \"{}\" are not plain numbers, so {} was left out.",
                            cell.substr(0, 60), columnName(header, column)));
    }
}

/// A table may give each sensor rows of its own, with a column that says whose they are.
void warnOfInterleavedRows(const Shape& shape, const Header& header, Recording& recording) {
    for (size_t column = 0; column < shape.columns.size() && shape.settingsColumns.empty(); ++column) {
        if (shape.columns[column] != CellKind::Text || header.columns[column].givesUnits)
            continue;
        std::set<std::string_view> labels;
        size_t changes = 0;
        for (size_t at = 1; at < shape.rows.size(); ++at) {
            labels.insert(shape.rows[at].cell(column));
            changes += shape.rows[at].cell(column) != shape.rows[at - 1].cell(column);
        }
        if (4 * labels.size() <= shape.rows.size() && 3 * changes > 2 * shape.rows.size() &&
            !labels.contains(""))
            recording.warnings.push_back(
                fmt::format("The rows take turns between {} labels in {}. If these are different signals, "
                            "they are mixed up here: save each in a column or a file of its own.",
                            labels.size(), columnName(header, column)));
    }
}

void describe(const Shape& shape, const Header& header, const Plan& plan, Recording& recording) {
    static const std::map<char, std::string> separators{
        {',', "commas"}, {';', "semicolons"}, {'\t', "tabs"}, {' ', "spaces"}, {'|', "bars"}};
    const bool commas = std::ranges::count(plan.columns, ',', &Column::decimalMark) > 0;
    recording.notes.push_back(fmt::format(
        "{}, with a decimal {}. Values start on line {}{}.",
        shape.columns.size() > 1 ? "Columns are separated by " + separators.at(shape.separator)
                                 : "One column",
        commas ? "comma" : "point", shape.firstLine.number,
        header.namesLine > 0 ? fmt::format(", and the names are from line {}", header.namesLine) : ""));
    if (header.titleLine > 0)
        recording.notes.push_back(
            fmt::format("Line {} was taken as a title, not as the column's name.", header.titleLine));
    const auto isSpoilt = [&](const Row& row) {
        // Without names, only a number among the words tells a row from a setting.
        const std::vector<std::string> words = wordsOf(row.cell(0));
        const bool belongs =
            header.namesLine > 0
                ? row.line.number > header.namesLine
                : row.line.number + 1 == shape.firstLine.number &&
                      std::ranges::any_of(words, [](const std::string& word) { return isDigit(word[0]); });
        return belongs && shape.lacksOnlyItsLead(row) &&
               (header.rateSetting.empty() || !row.line.text.starts_with(header.rateSetting));
    };
    if (const auto spoilt = std::ranges::find_if(shape.above, isSpoilt);
        spoilt != shape.above.end() && !header.fromMaker)
        recording.warnings.push_back(
            fmt::format("{} line(s) above the rows start with text, and were left out. The first is on line "
                        "{}: \"{}\".",
                        std::ranges::count_if(shape.above, isSpoilt), spoilt->line.number,
                        spoilt->line.text.substr(0, 60)));
    if (shape.strayRows > 0)
        recording.warnings.push_back(fmt::format(
            "{} row(s) of numbers stand above the table that starts on line {}, and were left out.",
            shape.strayRows, shape.firstLine.number));
}

} // namespace

std::string columnName(const Header& header, size_t column) {
    const std::string& name = header.columns[column].label.name;
    return name.empty() ? fmt::format("column {}", column) : fmt::format("column \"{}\"", name);
}

std::optional<double> parseTimeCell(std::string_view cell, const Column& column) {
    const char mark = column.decimalMark != 0 ? column.decimalMark : '.';
    constexpr size_t mostDigits = 19;
    uint64_t whole = 0;
    size_t at = 0;
    for (; at < std::min(cell.size(), mostDigits) && isDigit(cell[at]); ++at)
        whole = 10 * whole + uint64_t(cell[at] - '0');
    const std::string_view rest = cell.substr(at);
    const bool plain = rest.empty() || (rest[0] == mark && std::ranges::all_of(rest.substr(1), isDigit));
    if (at > 0 && plain && whole <= INT64_MAX)
        return double(int64_t(whole) - column.origin) +
               (rest.size() > 1 ? parseCell(rest, mark).value_or(0) : 0);
    const auto value = parseCell(cell, mark);
    return value ? std::optional(*value - double(column.origin)) : std::nullopt;
}

NeedsOptions doubtfulMark(const Input& input, std::string_view cell, const std::string& place) {
    return input.needs("decimal", fmt::format("in \"{}\" {}, the mark is either a decimal one or groups "
                                              "thousands. Give the decimal mark with --decimal point or "
                                              "--decimal comma.",
                                              cell, place));
}

Plan makePlan(const Input& input, const Shape& shape, const Header& header, std::span<const Row> lastRows,
              Recording& recording) {
    input.checkChannelCount(std::ssize(header.columns) - 1);
    refuseSplitDecimals(input, shape, header);
    Plan plan{shape.separator, std::vector<Column>(header.columns.size())};
    for (size_t column = 0; column < plan.columns.size(); ++column)
        if (mayHoldValues(shape, header, column))
            plan.columns[column].role = Role::Value;
    chooseDecimalMarks(input, shape, plan);
    describe(shape, header, plan, recording);
    warnOfNumbersInText(shape, header, recording);
    warnOfInterleavedRows(shape, header, recording);
    chooseTimeColumns(input, shape, header, lastRows, plan, recording);

    // LabVIEW leaves the first column empty, save for the headers that it repeats between blocks of rows.
    plan.columns[0].marksRows = shape.columns[0] == CellKind::Empty && plan.columns[0].role == Role::Ignored;
    if (const auto time = std::ranges::find_if(plan.columns, &Column::isTime); time != plan.columns.end())
        time->marksRows = true;
    for (size_t column = 0; column < std::min(shape.affixes.size(), plan.columns.size()); ++column)
        plan.columns[column].affixes = shape.affixes[column];
    size_t dateSlot = 0;
    for (Column& column : plan.columns) {
        if (column.role != Role::Ignored)
            column.slot = column.role == Role::Clock ? dateSlot : plan.slotCount++;
        if (column.role == Role::Date)
            dateSlot = column.slot;
    }
    for (size_t column = 1; column < plan.columns.size(); ++column) {
        const Column& before = plan.columns[column - 1];
        if (header.columns[column].givesUnits && plan.columns[column].role == Role::Ignored &&
            (before.role == Role::Value || before.role == Role::Time))
            plan.columns[column] = {.role = Role::Unit,
                                    .slot = before.slot,
                                    .affixes = {"", header.columns[column - 1].label.unit}};
    }
    plan.usualCells = usualCellCount(shape);
    plan.labview = input.head.starts_with("LabVIEW Measurement");
    for (const Row& row : shape.above) {
        if (shape.fits(row))
            continue;
        plan.headerLines.emplace(row.line.text);
        if (row.kind(0) == CellKind::Text && shape.columns[0] != CellKind::Text &&
            row.line.number != header.namesLine)
            plan.settingNames.emplace(row.cell(0));
    }
    return plan;
}

} // namespace sidelobe::io
