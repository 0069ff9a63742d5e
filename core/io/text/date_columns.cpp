#include "core/io/text/plan.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

struct Stamp {
    DateCell date;
    const Row* row = nullptr;
};

/// What the first and last rows would mean in one order of day and month.
struct Reading {
    DateOrder order;
    double span = 0;
    double usualStep = 0;
};

double secondsOf(const Stamp& stamp, DateOrder order) {
    return 86400 * double(daysOf(stamp.date, order).value_or(0)) + stamp.date.clockSeconds;
}

std::optional<Reading> readAs(DateOrder order, std::span<const Stamp> stamps) {
    const auto isNoDay = [&](const Stamp& stamp) { return !daysOf(stamp.date, order); };
    // A few bad dates are reported with their lines later on.
    if (50 * std::ranges::count_if(stamps, isNoDay) > std::ssize(stamps))
        return std::nullopt;
    Reading reading{order};
    std::vector<double> steps;
    std::optional<double> previous;
    for (const Stamp& stamp : stamps) {
        if (isNoDay(stamp))
            continue;
        const double seconds = secondsOf(stamp, order);
        steps.push_back(std::abs(seconds - previous.value_or(seconds)));
        reading.span += steps.back();
        previous = seconds;
    }
    std::ranges::sort(steps);
    reading.usualStep = steps[steps.size() / 2];
    return reading;
}

DateOrder settleOrder(const Input& input, std::span<const Stamp> stamps, size_t column,
                      Recording& recording) {
    using enum DateOrder;
    const std::string& given = input.options.dateOrder;
    if (!given.empty())
        return given == "ymd" ? YearMonthDay : given == "dmy" ? DayMonthYear : MonthDayYear;
    std::vector<Reading> readings;
    for (const DateOrder order : {DayMonthYear, MonthDayYear, YearMonthDay})
        if (const auto reading = readAs(order, stamps);
            reading && (order != YearMonthDay || !stamps[0].date.yearIsLast))
            readings.push_back(*reading);
    std::ranges::stable_sort(readings, {}, &Reading::span);
    const Row& row = *stamps[0].row;
    if (readings.empty())
        throw input.needs("time-column",
                          fmt::format("the dates from \"{}\" on line {} on are not valid in any "
                                      "order of day and month. --time-column none ignores them.",
                                      row.cell(column), row.line.number));
    if (readings.size() == 1 || readings[1].span - readings[0].span < 1)
        return readings[0].order;
    // Rows that are seconds apart run through midnight into the next day, not into the next month.
    if (readings[0].usualStep < 86400.0 / 2) {
        recording.notes.push_back(
            fmt::format("Dates were read with the {} first, since only then does time run "
                        "on without a leap. --date-order gives another order.",
                        std::array{"year", "day", "month"}[size_t(readings[0].order)]));
        return readings[0].order;
    }
    throw input.needs("date-order",
                      fmt::format("in the date \"{}\" on line {}, either the day or the month may "
                                  "come first. Say which with --date-order dmy or --date-order mdy.",
                                  row.cell(column), row.line.number));
}

} // namespace

void planDates(const Input& input, const Shape& shape, std::span<const Row> lastRows, size_t column,
               Plan& plan, Recording& recording) {
    const bool nextIsDate = column + 1 < shape.columns.size() && shape.columns[column + 1] == CellKind::Date;
    bool split = false;
    std::vector<Stamp> stamps;
    const auto collect = [&](const Row& row) {
        auto date = parseDateCell(row.cell(column));
        if (!date)
            return;
        const auto clock = nextIsDate && !date->hasClock ? parseDateCell(row.cell(column + 1)) : std::nullopt;
        if (clock && !clock->hasDate) {
            date->clockSeconds = clock->clockSeconds;
            split = true;
        }
        stamps.push_back({*date, &row});
    };
    std::ranges::for_each(shape.rows, collect);
    for (const Row& row : lastRows)
        if (row.line.offset > shape.rows.back().line.offset)
            collect(row);
    if (stamps.empty())
        return;

    plan.dateOrder = settleOrder(input, stamps, column, recording);
    Column& dates = plan.columns[column];
    dates.role = Role::Date;
    dates.origin = daysOf(stamps[0].date, plan.dateOrder).value_or(0);
    dates.wrapSeconds = stamps[0].date.hasDate ? 0 : stamps[0].date.clockPeriodSeconds;
    int64_t rising = 0;
    for (size_t at = 1; at < stamps.size(); ++at) {
        const double step = secondsOf(stamps[at], plan.dateOrder) - secondsOf(stamps[at - 1], plan.dateOrder);
        rising += (step > 0) - (step < 0);
    }
    dates.secondsPerUnit = rising < -1 ? -1 : 1;
    if (split) {
        plan.columns[column + 1].role = Role::Clock;
        plan.columns[column + 1].secondsPerUnit = dates.secondsPerUnit;
    }
}

} // namespace sidelobe::io
