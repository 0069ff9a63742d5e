#include "core/io/text/row_parser.h"

#include "core/io/support/limits.h"
#include "core/io/text/quick_rows.h"
#include "core/io/text/table_breaks.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// Any row can go the careful way. Those that are nothing but plain numbers go the quick way first.
class RowParser {
public:
    RowParser(const Input& input, const Plan& plan, ParsedRows& rows)
        : input_(input), plan_(plan), rows_(rows), quick_(plan) {}

    void parse(std::string_view text) {
        const char* at = text.data();
        const char* const end = at + text.size();
        // Without this limit, short lines under a wide header could fill the memory.
        const size_t mostValues = 2 * text.size() + (1 << 20);
        const size_t width = plan_.slotCount;
        size_t count = 0;
        while (at < end) {
            const size_t used = count * width;
            if (used + width > rows_.values.size()) {
                if (used > mostValues)
                    throw input_.error("has far more columns in its header than cells in its rows.");
                rows_.values.resize(used + used / 4 + width + 4096);
            }
            const size_t room = (rows_.values.size() - used) / width;
            const size_t plain = quick_.parse(at, end, &rows_.values[used], room);
            count += plain;
            rows_.lineCount += int64_t(plain);
            if (plain == room || at == end)
                continue;
            const std::string_view line(at, rowLength({at, end}));
            if (std::ssize(line) > limits::lineBytes)
                throw longLineError(input_);
            here_ = {count, {line, at - text.data(), rows_.lineCount}};
            if (parseCarefully(line, &rows_.values[count * width]))
                ++count;
            else
                noteInterruption();
            rows_.lineCount += 1 + std::ranges::count(line, '\n');
            at += line.size();
            at += lineEndLength({at, end});
        }
        rows_.values.resize(count * width);
    }

private:
    bool isInterrupted() const {
        return !rows_.interruptions.empty() && rows_.interruptions.back().rowsBefore == here_.rowsBefore;
    }

    void noteInterruption() {
        if (isInterrupted())
            rows_.interruptions.back().add(here_);
        else
            rows_.interruptions.push_back(here_);
    }

    /// A cell that cannot be read with the column's decimal mark has no second meaning with the other.
    std::optional<double> parseValue(std::string_view cell, const Column& column) {
        if (const size_t at = cell.find_last_of(".,"); column.eitherMark && at != std::string_view::npos)
            return parseCell(cell, cell[at]);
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

    void storeCell(std::string_view written, const Column& column, double* row, Tally& tally) {
        const auto bare = bareNumber(written, column.affixes);
        const std::string_view cell = bare ? *bare : written;
        if (column.role == Role::Value) {
            const auto value = parseValue(cell, column);
            row[column.slot] = value.value_or(missing);
            if (value)
                ++tally.values;
            else
                tally.texts.push_back(written);
        } else if (column.role == Role::Counter) {
            row[column.slot] = parseCell(cell, column.decimalMark == ',' ? ',' : '.').value_or(missing);
            tally.values += !std::isnan(row[column.slot]);
        } else if (column.role == Role::Unit) {
            const auto decades = decadesAbove(cell, column.affixes.unit);
            row[column.slot] *= std::pow(10, decades.value_or(0));
            if (!decades && !std::isnan(row[column.slot]))
                rows_.oddities.otherUnits.note(rows_.lineCount, cell);
        } else if (column.role != Role::Ignored && storeTime(cell, column, plan_.dateOrder, row)) {
            ++tally.values;
        } else if (column.marksRows && kindOf(cell) == CellKind::Text) {
            tally.notARow = true;
        } else if (column.role != Role::Ignored) {
            tally.texts.push_back(written);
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

    /// Whether the line is one of the header's, or gives one of its settings again.
    bool repeatsHeader(std::string_view line) {
        if (plan_.headerLines.contains(line)) {
            here_.repeatsHeader = true;
            rows_.oddities.repeatedHeaders.note(rows_.lineCount, line);
            return true;
        }
        std::string_view rest = line;
        const std::string_view name = takeCell(rest, plan_.separator);
        if (!plan_.settingNames.contains(name) && !(plan_.labview && name == "X_Value"))
            return false;
        here_.title = true;
        if (plan_.labview)
            here_.heading = isOneOf(name, "Channels Delta_X Y_Unit_Label X_Value");
        if (!plan_.labview || here_.heading)
            rows_.oddities.textLines.note(rows_.lineCount, line);
        return true;
    }

    /// For a line without values.
    void lookForHeading() {
        const Row row = splitRow(here_.start, plan_.separator);
        const bool setApart = isInterrupted() && plan_.usualCells == 1;
        here_.heading = !plan_.labview && isHeading(row, setApart) &&
                        (plan_.separator != ' ' || row.cells.size() >= plan_.usualCells);
        here_.namesTime = here_.heading && namesTime(splitLabel(row.cell(0)).name) != TimeName::No;
    }

    bool parseCarefully(std::string_view line, double* row) {
        Oddities& oddities = rows_.oddities;
        const int64_t number = rows_.lineCount;
        if (commentMarkLength(line, plan_.separator) > 0 || repeatsHeader(line))
            return false;
        if (!line.empty() || input_.options.emptyRows == "missing")
            std::fill_n(row, plan_.slotCount, missing);
        const Tally tally = storeCells(line, row);
        if (tally.filled == 0) {
            if (input_.options.emptyRows.empty())
                oddities.emptyLines.note(number, "");
            here_.blank = true;
            return input_.options.emptyRows == "missing";
        }
        const bool isShort = tally.cells < plan_.usualCells;
        // One word beside a row's label is only a sample that failed.
        if (tally.values == 0 && (tally.notARow || tally.texts.size() > 1 || isInterrupted()))
            lookForHeading();
        here_.title = tally.values == 0;
        if (tally.notARow || here_.heading ||
            (tally.values == 0 && (isShort || tally.filled < plan_.usualCells))) {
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
    QuickRows quick_;
    Interruption here_; ///< the current line, in case it is no row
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
    for (const auto part :
         {&Oddities::textLines, &Oddities::emptyLines, &Oddities::textCells, &Oddities::doubtfulCells,
          &Oddities::shortRows, &Oddities::longRows, &Oddities::repeatedHeaders, &Oddities::otherUnits})
        (this->*part).add(later.*part, firstLine);
}

void Interruption::add(const Interruption& later) {
    for (const auto flag : {&Interruption::blank, &Interruption::title, &Interruption::repeatsHeader,
                            &Interruption::heading, &Interruption::namesTime})
        this->*flag |= later.*flag;
}

void parseRows(const Input& input, const Plan& plan, std::string_view text, ParsedRows& rows) {
    rows.lineCount = 0;
    rows.oddities = {};
    rows.interruptions.clear();
    RowParser(input, plan, rows).parse(text);
}

} // namespace sidelobe::io
