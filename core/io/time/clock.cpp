#include "core/io/time/clock.h"

#include "core/io/support/names.h"
#include "core/io/text/dates.h"

#include <QDateTime>
#include <fmt/core.h>

#include <cmath>

namespace sidelobe::io {
namespace {

/// About the year 9000.
constexpr double latestSeconds = 2.2e11;

} // namespace

std::optional<StartTime> later(std::optional<StartTime> start, double seconds) {
    if (!start || !(std::abs(seconds) < latestSeconds) || std::abs(start->total()) > latestSeconds)
        return std::nullopt;
    start->seconds += seconds;
    // Small times stay as they were written, and large ones keep their last digits.
    constexpr double large = 1e6;
    if (start->dated || std::abs(start->seconds) > large) {
        const double whole = std::floor(start->seconds);
        start->wholeSeconds += int64_t(whole);
        start->seconds -= whole;
    }
    return start;
}

std::optional<StartTime> startAt(double seconds) {
    return later(StartTime(), seconds);
}

std::optional<StartTime> dateAt(int64_t wholeSeconds, double seconds) {
    return later(StartTime{.wholeSeconds = wholeSeconds, .dated = true}, seconds);
}

std::optional<StartTime> startAtCount(int64_t count, double secondsPerUnit) {
    const double seconds = double(count) * secondsPerUnit;
    const bool dated = epochUnitSeconds(seconds) == 1;
    const double perSecond = std::round(1 / secondsPerUnit);
    if (perSecond > 1e15 || std::abs(perSecond * secondsPerUnit - 1) > 1e-14)
        return later(StartTime{.dated = dated}, seconds);
    return later(StartTime{.wholeSeconds = count / int64_t(perSecond), .dated = dated},
                 double(count % int64_t(perSecond)) / perSecond);
}

std::optional<StartTime> parseDateTime(std::string_view text) {
    const auto cell = parseDateCell(text);
    const auto days = cell && cell->hasDate ? daysOf(*cell, DateOrder::YearMonthDay) : std::nullopt;
    return days ? dateAt(*days * 86400, cell->clockSeconds) : std::nullopt;
}

std::string dateTimeText(const StartTime& date) {
    const double whole = std::floor(date.seconds + 0.5e-9);
    const QDateTime time = QDateTime::fromSecsSinceEpoch(date.wholeSeconds + int64_t(whole)).toUTC();
    std::string fraction = fmt::format(".{:09}", std::llround(std::max(0.0, date.seconds - whole) * 1e9));
    fraction.erase(fraction.find_last_not_of(".0") + 1);
    return time.toString("yyyy-MM-ddTHH:mm:ss").toStdString() + fraction + "Z";
}

std::string startText(const StartTime& start) {
    return start.dated && later(start, 0) ? dateTimeText(start) : formatSeconds(start.total());
}

} // namespace sidelobe::io
