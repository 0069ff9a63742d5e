#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sidelobe::io {

enum class DateOrder { YearMonthDay, DayMonthYear, MonthDayYear };

/// A date, a time of day, or both, as written.
struct DateCell {
    bool hasDate = false;
    bool hasClock = false;
    std::array<int, 3> fields{};
    /// Set where the spelling settles it: a leading year of four digits, a month's name, or dots.
    std::optional<DateOrder> order;
    bool yearIsLast = false; ///< the last field has four digits
    /// From midnight, less the time zone's offset.
    double clockSeconds = 0;
    /// A clock without a date starts again after this: a day, or an hour for "59:59.9".
    double clockPeriodSeconds = 86400;
};

std::optional<DateCell> parseDateCell(std::string_view text);

/// Since 1970; 0 without a date, and nothing if there is no such day. The cell's own order comes first.
std::optional<int64_t> daysOf(const DateCell& cell, DateOrder order);

} // namespace sidelobe::io
