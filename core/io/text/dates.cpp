#include "core/io/text/dates.h"

#include "core/base/text.h"
#include "core/io/support/names.h"
#include "core/io/text/cells.h"

#include <algorithm>
#include <chrono>

namespace sidelobe::io {
namespace {

// Written out because QDateTime keeps only milliseconds, needs the format in advance, and is too slow for
// millions of rows.

struct Digits {
    int value = 0;
    int count = 0;
};

class Scanner {
public:
    explicit Scanner(std::string_view text) : rest(text) {}
    std::string_view rest;

    bool take(std::string_view letters) {
        const bool found = !rest.empty() && letters.find(rest.front()) != std::string_view::npos;
        rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    void skip(std::string_view letters) {
        while (take(letters)) {
        }
    }

    Digits digits(int most = 9) {
        Digits found;
        for (; found.count < most && !rest.empty() && isDigit(rest.front()); ++found.count) {
            found.value = 10 * found.value + (rest.front() - '0');
            rest.remove_prefix(1);
        }
        return found;
    }

    double fraction() {
        double numerator = 0;
        double denominator = 1;
        for (; !rest.empty() && isDigit(rest.front()); rest.remove_prefix(1)) {
            numerator = 10 * numerator + (rest.front() - '0');
            denominator *= 10;
        }
        return numerator / denominator;
    }

    /// In lower case.
    std::string word() {
        size_t length = 0;
        while (length < rest.size() && (rest[length] | 0x20) >= 'a' && (rest[length] | 0x20) <= 'z')
            ++length;
        const std::string_view found = rest.substr(0, length);
        rest.remove_prefix(length);
        return lowerCase(found);
    }
};

/// From 1, or 0 if the word does not start with one of these three-letter names.
int positionIn(std::string_view names, const std::string& word) {
    const size_t at =
        word.size() >= 3 && word.size() <= 9 ? names.find(word.substr(0, 3)) : std::string::npos;
    return at == std::string::npos ? 0 : int(at / 4) + 1;
}

/// 20240305, alone or with a time of day.
bool isCompactDate(std::string_view text) {
    const size_t digits = size_t(std::ranges::find_if_not(text, isDigit) - text.begin());
    return digits == 14 || (digits == 8 && (text.size() == 8 || Scanner(text.substr(8)).take("T _")));
}

/// The whole days of a duration such as "1 days 02:00:00", as pandas and Python write it.
int takeDays(Scanner& scanner) {
    Scanner ahead = scanner;
    const Digits days = ahead.digits(5);
    if (days.count == 0 || !ahead.take(" ") || !isOneOf(ahead.word(), "day days"))
        return 0;
    ahead.skip(", ");
    scanner = ahead;
    return days.value;
}

/// C's "Tue Mar  5 10:00:00 2024" with its year moved before the time. Empty for other text.
std::string withYearFirst(std::string_view text) {
    constexpr size_t yearLength = 5;
    if (text.size() < 20 || isDigit(text[0]) || text[text.size() - yearLength] != ' ')
        return {};
    const std::string_view rest = text.substr(0, text.size() - yearLength);
    const std::string_view year = text.substr(rest.size());
    const size_t colon = rest.find(':');
    const size_t clock = rest.rfind(' ', colon);
    if (colon == std::string_view::npos || clock == std::string_view::npos ||
        !std::ranges::all_of(year.substr(1), isDigit))
        return {};
    return std::string(rest.substr(0, clock)).append(year).append(rest.substr(clock));
}

bool takeDate(Scanner& scanner, DateCell& cell) {
    if (Scanner ahead = scanner; positionIn("mon tue wed thu fri sat sun", ahead.word()) > 0) {
        ahead.skip(", ");
        scanner = ahead;
    }
    if (isCompactDate(scanner.rest)) {
        cell.fields = {scanner.digits(4).value, scanner.digits(2).value, scanner.digits(2).value};
        cell.order = DateOrder::YearMonthDay;
        return true;
    }
    std::array<int, 3> widths{};
    int namedMonth = -1;
    bool dotted = false;
    bool spaced = false;
    for (int field = 0; field < 3; ++field) {
        if (field > 0) {
            dotted = scanner.rest.starts_with('.');
            spaced |= scanner.rest.starts_with(' ') || scanner.rest.starts_with(',');
            if (!scanner.take("-/. ,"))
                return false;
            scanner.skip(", ");
        }
        Digits number = scanner.digits();
        if (number.count == 0 && field < 2 && namedMonth < 0) {
            number = {positionIn("jan feb mar apr may jun jul aug sep oct nov dec", scanner.word()), 2};
            namedMonth = field;
        }
        if (number.count == 0 || number.count == 3 || number.count > 4 || (field == 1 && number.value == 0))
            return false;
        cell.fields[field] = number.value;
        widths[field] = number.count;
    }
    cell.yearIsLast = widths[2] == 4;
    if (widths[0] == 4)
        cell.order = DateOrder::YearMonthDay;
    else if (namedMonth == 0)
        cell.order = DateOrder::MonthDayYear;
    else if (namedMonth == 1 || (dotted && cell.yearIsLast))
        cell.order = DateOrder::DayMonthYear;
    return (namedMonth >= 0 || !spaced) && cell.fields[0] + cell.fields[2] > 0 && widths[1] <= 2 &&
           (widths[0] == 4 || widths[2] >= 2) && (namedMonth != 0 || cell.fields[0] > 0);
}

/// AM or PM, and the time zone.
void takeClockEnding(Scanner& scanner, int hours, DateCell& cell) {
    scanner.skip(" ");
    if (scanner.rest.starts_with("\u202f"))
        scanner.rest.remove_prefix(3);
    Scanner ahead = scanner;
    std::string word = ahead.word();
    if ((word == "a" || word == "p") && ahead.take(".")) {
        ahead.skip(" ");
        word += ahead.word();
        ahead.skip(".");
    }
    if (word == "am" || word == "pm") {
        cell.clockSeconds += 3600 * (hours % 12 - hours + (word == "pm" ? 12 : 0));
        ahead.skip(" ");
        scanner = ahead;
        word = ahead.word();
    }
    if (word == "z" || word == "utc" || (word.size() >= 3 && word.size() <= 4 && word.ends_with('t')))
        scanner = ahead;
    const int sign = scanner.rest.starts_with('-') ? -1 : 1;
    if (scanner.take("+-")) {
        const int zoneHours = scanner.digits(2).value;
        scanner.take(":");
        cell.clockSeconds -= sign * (3600 * zoneHours + 60 * scanner.digits(2).value);
    }
}

bool takeClock(Scanner& scanner, DateCell& cell) {
    const bool compact = cell.hasDate && Scanner(scanner).digits().count == 6;
    // Finnish and Danish write 10.30.00.
    const bool dotted = cell.hasDate && scanner.rest.find(':') == std::string_view::npos &&
                        std::ranges::count(scanner.rest, '.') >= 2;
    const auto takeColon = [&] { return compact || scanner.take(dotted ? "." : ":"); };
    const Digits hours = scanner.digits(compact ? 2 : 4);
    if (hours.count == 0 || !takeColon())
        return false;
    const Digits minutes = scanner.digits(2);
    if (minutes.count == 0 || minutes.value > 59)
        return false;
    cell.clockSeconds = 3600 * hours.value + 60 * minutes.value;
    if (takeColon()) {
        const Digits seconds = scanner.digits(2);
        if (seconds.count == 0 || seconds.value > 60)
            return false;
        cell.clockSeconds += seconds.value;
        if (scanner.take(".,"))
            cell.clockSeconds += scanner.fraction();
        // After a colon, up to three digits count milliseconds, even without leading zeros.
        else if (scanner.take(":"))
            cell.clockSeconds +=
                Scanner(scanner).digits().count > 3 ? scanner.fraction() : 1e-3 * scanner.digits().value;
    } else if (scanner.take(".,")) {
        // A spreadsheet shows a time with fractions as minutes and seconds.
        cell.clockSeconds = cell.clockSeconds / 60 + scanner.fraction();
        cell.clockPeriodSeconds = 3600;
    }
    if (!scanner.rest.empty())
        takeClockEnding(scanner, hours.value, cell);
    return true;
}

} // namespace

std::optional<DateCell> parseDateCell(std::string_view text) {
    constexpr size_t longest = 64;
    if (text.size() > longest)
        return std::nullopt;
    if (const std::string reordered = withYearFirst(text); !reordered.empty())
        return parseDateCell(reordered);
    Scanner scanner(text);
    DateCell cell;
    int days = 0;
    if (takeDate(scanner, cell)) {
        cell.hasDate = true;
        scanner.skip("T_, ");
    } else {
        scanner = Scanner(text);
        cell = {};
        days = takeDays(scanner);
    }
    if (cell.hasDate && scanner.rest.empty())
        return cell;
    cell.hasClock = true;
    if (!takeClock(scanner, cell) || !scanner.rest.empty())
        return std::nullopt;
    cell.clockSeconds += 86400.0 * days;
    return cell;
}

std::optional<int64_t> daysOf(const DateCell& cell, DateOrder order) {
    if (!cell.hasDate)
        return 0;
    order = cell.order.value_or(order);
    const bool yearFirst = order == DateOrder::YearMonthDay;
    const int year = cell.fields[yearFirst ? 0 : 2];
    const int month = cell.fields[order == DateOrder::MonthDayYear ? 0 : 1];
    const int day = cell.fields[yearFirst ? 2 : order == DateOrder::DayMonthYear ? 0 : 1];
    if (month > 12 || day > 31)
        return std::nullopt;
    const int century = year >= 100 ? 0 : year >= 69 ? 1900 : 2000;
    const auto date = std::chrono::year(century + year) / month / day;
    if (!date.ok())
        return std::nullopt;
    return std::chrono::sys_days(date).time_since_epoch().count();
}

} // namespace sidelobe::io
