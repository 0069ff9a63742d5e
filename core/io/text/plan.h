#pragma once

#include "core/io/text/dates.h"
#include "core/io/text/header.h"

#include <set>

namespace sidelobe::io {

enum class Role : uint8_t {
    Ignored,
    Value,
    Time,    ///< a number
    Date,    ///< a date, a time of day, or both
    Clock,   ///< the time of day that goes with the Date before it
    Counter, ///< numbers the rows
    Unit,    ///< of the cell before it
};

struct Column {
    Role role = Role::Ignored;
    char decimalMark = 0;    ///< 0 if the first rows do not tell
    bool eitherMark = false; ///< both serve as decimal marks, so neither groups thousands
    /// Text here makes a line something other than a row of the table.
    bool marksRows = false;
    /// Where its value goes in a parsed row.
    size_t slot = 0;
    /// Whole units, or days for a Date, that are taken off before the rest becomes a double.
    int64_t origin = 0;
    /// Negative if the newest row comes first.
    double secondsPerUnit = 1;
    /// Of a time of day without a date; otherwise 0.
    double wrapSeconds = 0;
    /// Of a Time: what its last digit is worth, in the row where that is most. 0 if unknown.
    double resolutionSeconds = 0;
    /// For a Unit, the one that values are brought to.
    Affixes affixes;

    bool isTime() const { return role == Role::Time || role == Role::Date; }
    bool operator==(const Column&) const = default;
};

/// How to parse every row of a table.
struct Plan {
    char separator = ',';
    std::vector<Column> columns;
    size_t slotCount = 0;
    size_t usualCells = 0; ///< in a full row, up to its last value
    DateOrder dateOrder = DateOrder::YearMonthDay;
    std::set<std::string, std::less<>> headerLines;
    std::set<std::string, std::less<>> settingNames; ///< with which those lines start
    bool labview = false; ///< repeats its settings between the segments of one recording

    bool operator==(const Plan&) const = default;
};

/// `lastRows` are those at the end of the file. Notes and warnings go to `recording`.
Plan makePlan(const Input& input, const Shape& shape, const Header& header, std::span<const Row> lastRows,
              Recording& recording);

/// Gives columns the roles Time, Date, Clock and Counter.
void chooseTimeColumns(const Input& input, const Shape& shape, const Header& header,
                       std::span<const Row> lastRows, Plan& plan, Recording& recording);

/// Makes a column of dates the time, with the time of day that follows it, and settles the order of day and
/// month.
void planDates(const Input& input, const Shape& shape, std::span<const Row> lastRows, size_t column,
               Plan& plan, Recording& recording);

/// The refusal of a cell such as 1,234. `place` is such as: on line 3.
NeedsOptions doubtfulMark(const Input& input, std::string_view cell, const std::string& place);

/// For messages: column "Time", or column 0.
std::string columnName(const Header& header, size_t column);

/// A Time cell in its own unit, less the origin. It is exact for integers of 19 digits.
std::optional<double> parseTimeCell(std::string_view cell, const Column& column);

} // namespace sidelobe::io
