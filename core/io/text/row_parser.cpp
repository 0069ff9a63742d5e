#include "core/io/text/row_parser.h"

#include "core/io/support/limits.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// Any row can go the careful way. Those that are nothing but plain numbers go the quick way first.
class RowParser {
public:
    RowParser(const Input& input, const Plan& plan, ParsedRows& rows)
        : input_(input), plan_(plan), rows_(rows) {
        usedColumns_ = plan.columns.size();
        while (usedColumns_ > 1 && plan.columns[usedColumns_ - 1].role == Role::Ignored)
            --usedColumns_;
    }

    void parse(std::string_view text) {
        const char* at = text.data();
        const char* const end = at + text.size();
        // Without this limit, short lines under a wide header could fill the memory.
        const size_t mostValues = 2 * text.size() + (1 << 20);
        size_t used = 0;
        for (; at < end; ++rows_.lineCount) {
            if (used + plan_.slotCount > rows_.values.size()) {
                if (used > mostValues)
                    throw input_.error("has far more columns in its header than cells in its rows.");
                rows_.values.resize(used + used / 4 + plan_.slotCount + 4096);
            }
            double* const row = &rows_.values[used];
            const char* lineEnd = parseQuickly(at, end, row);
            bool isRow = true;
            if (!lineEnd) {
                lineEnd = std::find_if(at, end, isLineEnd);
                isRow = parseCarefully({at, lineEnd}, row);
            }
            if (lineEnd - at > limits::lineBytes)
                throw longLineError(input_);
            used += isRow ? plan_.slotCount : 0;
            at = lineEnd + lineEndLength({lineEnd, end});
        }
        rows_.values.resize(used);
    }

private:
    const char* skipBlanks(const char* at) const {
        while (isBlank(*at, plan_.separator))
            ++at;
        return at;
    }

    const char* findCellEnd(const char* at) const {
        const char other = plan_.separator == ' ' ? '\t' : '"';
        while (*at != plan_.separator && *at != other && *at != '"' && !isLineEnd(*at))
            ++at;
        return at;
    }

    /// Returns the end of the line, or null if the row needs care.
    const char* parseQuickly(const char* at, const char* end, double* row) const {
        const char separator = plan_.separator;
        if (*at == '#' || *at == '%' || *at == '/' || *at == ';')
            return nullptr;
        for (size_t index = 0; index < usedColumns_; ++index) {
            const Column& column = plan_.columns[index];
            if (index > 0 && separator != ' ' && *at++ != separator)
                return nullptr;
            if (index > 0 && separator == ' ' && !isBlank(*at, ' '))
                return nullptr;
            at = skipBlanks(at);
            if (column.role == Role::Value || (column.role == Role::Time && column.origin == 0)) {
                at = parsePlainNumber(at, end, column, row[column.slot]);
                if (!at)
                    return nullptr;
                continue;
            }
            const std::string_view cell(at, findCellEnd(at));
            at += cell.size();
            if (column.role == Role::Ignored ? column.marksRows && !cell.empty()
                                             : !storeTime(cell, column, row))
                return nullptr;
        }
        while (*at == separator || *at == ' ')
            ++at;
        return isLineEnd(*at) ? at : nullptr;
    }

    const char* parsePlainNumber(const char* at, const char* end, const Column& column, double& value) const {
        const bool quoted = *at == '"';
        at += quoted;
        // Signs come at random, so a branch on them would often be mispredicted.
        const bool negative = *at == '-';
        at += int(negative) | int(*at == '+');
        if (*at == '-')
            return nullptr;
        const char mark = column.decimalMark == ',' && (quoted || plan_.separator != ',') ? ',' : '.';
        const auto result = fast_float::from_chars_advanced(
            at, end, value, fast_float::parse_options{fast_float::general, mark});
        // Where the column's mark is a comma, a point groups thousands.
        if (result.ec != std::errc() || (quoted && *result.ptr != '"') ||
            (column.decimalMark == ',' && mark == '.'))
            return nullptr;
        value *= double(1 - 2 * int(negative)) * column.secondsPerUnit;
        return plan_.separator == ' ' ? result.ptr + quoted : skipBlanks(result.ptr + quoted);
    }

    bool storeTime(std::string_view cell, const Column& column, double* row) const {
        if (column.role == Role::Time) {
            const auto units = parseTimeCell(cell, column);
            row[column.slot] = units.value_or(missing) * column.secondsPerUnit;
            return units.has_value();
        }
        const auto date = parseDateCell(cell);
        const auto days = date ? daysOf(*date, plan_.dateOrder) : std::nullopt;
        if (!days) {
            row[column.slot] = missing;
            return false;
        }
        const double seconds =
            (86400 * double(*days - column.origin) + date->clockSeconds) * column.secondsPerUnit;
        row[column.slot] = column.role == Role::Clock ? row[column.slot] + seconds : seconds;
        return true;
    }

    /// A cell that cannot be read with the column's decimal mark has no second meaning with the other.
    std::optional<double> parseValue(std::string_view cell, const Column& column) {
        const char usual = plan_.separator == ';' ? ',' : '.';
        const char mark = column.decimalMark != 0 ? column.decimalMark : usual;
        const auto value = parseCell(cell, mark);
        if ((value && column.decimalMark != 0) || input_.options.decimalMark)
            return value;
        const auto other = parseCell(cell, mark == '.' ? ',' : '.');
        if (value && other && std::isfinite(*value) && value != other &&
            cell.find(mark) == std::string_view::npos)
            rows_.oddities.doubtfulCells.note(rows_.lineCount, cell);
        return value ? value : other;
    }

    /// What the cells of one line were.
    struct Tally {
        size_t cells = 0;
        size_t filled = 0;
        size_t values = 0;
        bool notARow = false;
        bool tooLong = false;
        std::vector<std::string_view> texts;
    };

    void storeCell(std::string_view cell, const Column& column, double* row, Tally& tally) {
        if (column.role == Role::Value) {
            const auto value = parseValue(cell, column);
            row[column.slot] = value.value_or(missing);
            if (value)
                ++tally.values;
            else
                tally.texts.push_back(cell);
        } else if (column.role != Role::Ignored && storeTime(cell, column, row)) {
            ++tally.values;
        } else if (column.marksRows && kindOf(cell) == CellKind::Text) {
            tally.notARow = true;
        } else if (column.role != Role::Ignored) {
            tally.texts.push_back(cell);
        }
    }

    Tally storeCells(std::string_view rest, double* row) {
        Tally tally;
        bool quotedEmpty = rest == "\"\"";
        for (bool more = true; more; ++tally.cells) {
            const std::string_view cell = takeCell(rest, plan_.separator);
            more = !rest.empty();
            rest.remove_prefix(more ? 1 : 0);
            if (cell.empty() && !more && plan_.separator == ' ' && !quotedEmpty)
                break;
            tally.filled += !cell.empty() || quotedEmpty;
            tally.values += quotedEmpty;
            if (tally.cells >= plan_.columns.size())
                tally.tooLong |= kindOf(cell) == CellKind::Number;
            else if (!cell.empty())
                storeCell(cell, plan_.columns[tally.cells], row, tally);
        }
        return tally;
    }

    bool parseCarefully(std::string_view line, double* row) {
        Oddities& oddities = rows_.oddities;
        const int64_t number = rows_.lineCount;
        if (commentMarkLength(line, plan_.separator) > 0 || plan_.headerLines.contains(line))
            return false;
        if (!line.empty() || input_.options.emptyRows == "missing")
            std::fill_n(row, plan_.slotCount, missing);
        const Tally tally = storeCells(line, row);
        if (tally.filled == 0) {
            if (input_.options.emptyRows.empty())
                oddities.emptyLines.note(number, "");
            return input_.options.emptyRows == "missing";
        }
        const bool isShort = tally.cells < plan_.usualCells;
        if (tally.notARow || (tally.values == 0 && (isShort || tally.filled < plan_.usualCells))) {
            oddities.textLines.note(number, line);
            return false;
        }
        for (const std::string_view text : tally.texts)
            oddities.textCells.note(number, text);
        if (isShort || tally.tooLong)
            (isShort ? oddities.shortRows : oddities.longRows).note(number, line);
        // Between spaces, nothing shows which cell is the missing one.
        if (isShort && plan_.separator == ' ')
            for (const Column& column : plan_.columns)
                if (column.role == Role::Value)
                    row[column.slot] = missing;
        return true;
    }

    const Input& input_;
    const Plan& plan_;
    ParsedRows& rows_;
    size_t usedColumns_ = 0;
};

} // namespace

void Oddity::note(int64_t lineNumber, std::string_view example) {
    constexpr size_t shownBytes = 60;
    if (count++ == 0) {
        line = lineNumber;
        text = example.substr(0, shownBytes);
    }
}

void Oddity::add(const Oddity& later, int64_t firstLine) {
    if (count == 0) {
        line = firstLine + later.line;
        text = later.text;
    }
    count += later.count;
}

void Oddities::add(const Oddities& later, int64_t firstLine) {
    for (const auto part : {&Oddities::textLines, &Oddities::emptyLines, &Oddities::textCells,
                            &Oddities::doubtfulCells, &Oddities::shortRows, &Oddities::longRows})
        (this->*part).add(later.*part, firstLine);
}

void parseRows(const Input& input, const Plan& plan, std::string_view text, ParsedRows& rows) {
    rows.lineCount = 0;
    rows.oddities = {};
    RowParser(input, plan, rows).parse(text);
}

} // namespace sidelobe::io
