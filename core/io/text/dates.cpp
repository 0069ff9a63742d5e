#include "core/io/text/dates.h"

#include "core/io/text/cells.h"
#include "core/signal/text.h"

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

bool takeDate(Scanner& scanner, DateCell& cell) {
    if (Scanner ahead = scanner; positionIn("mon tue wed thu fri sat sun", ahead.word()) > 0) {
        ahead.skip(", ");
        scanner = ahead;
    }
    if (Scanner ahead = scanner; ahead.digits().count == 8 && ahead.take("T _")) {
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
    const auto takeColon = [&] { return compact || scanner.take(":"); };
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
        else if (scanner.take(":"))
            cell.clockSeconds += 1e-3 * scanner.digits(3).value;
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
    Scanner scanner(text);
    DateCell cell;
    if (takeDate(scanner, cell)) {
        cell.hasDate = true;
        scanner.skip("T_, ");
    } else {
        scanner = Scanner(text);
        cell = {};
    }
    if (cell.hasDate && scanner.rest.empty())
        return cell;
    cell.hasClock = true;
    return takeClock(scanner, cell) && scanner.rest.empty() ? std::optional(cell) : std::nullopt;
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
