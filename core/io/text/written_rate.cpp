#include "core/io/text/written_rate.h"

#include "core/base/text.h"
#include "core/io/text/cells.h"
#include "core/io/text/dates.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

/// Of the number that `value` starts with, which may have spaces between its thousands.
size_t numberLength(std::string_view value) {
    const auto endOfDigits = [&](size_t from) {
        return std::min(value.find_first_not_of("0123456789", from), value.size());
    };
    size_t length = endOfDigits(0);
    for (const std::string_view mark : {" ", "'", "\u00a0", "\u202f"})
        while (length > 0 && value.substr(length).starts_with(mark) &&
               endOfDigits(length + mark.size()) == length + mark.size() + 3)
            length += mark.size() + 3;
    length = std::min(value.find_first_not_of("0123456789+-.,eE", length), value.size());
    while (length > 0 && !isDigit(value[length - 1]))
        --length;
    return length;
}

} // namespace

std::optional<WrittenRate> readWrittenRate(std::string_view name, std::string_view value,
                                           std::string_view otherCell, char decimalMark) {
    const auto hertzFor = [&](double number, std::string_view unit) {
        return rateFromSetting(name, number, unit).value_or(StatedRate{}).hz;
    };
    const bool isInterval = hertzFor(2, "") < hertzFor(1, "");
    if (const auto clock = parseDateCell(value); clock && std::ranges::count(value, ':') == 2) {
        const auto rate = clock->hasDate ? std::nullopt : rateFromSetting(name, clock->clockSeconds, "s");
        return rate ? std::optional(WrittenRate{*rate}) : std::nullopt;
    }
    const std::string_view digits = value.substr(0, numberLength(value));
    std::string_view unit = trimmed(value.substr(digits.size()));
    unit = unit.substr(0, unit.find_first_of(" ,;."));
    if (unit.empty() && hertzFor(1, otherCell) > 0)
        unit = otherCell;

    const auto withPoint = parseCell(digits, '.');
    const auto withComma = parseCell(digits, ',');
    auto number = withPoint ? withPoint : withComma;
    bool doubtful = false;
    if (withPoint && withComma && withPoint != withComma) {
        // Unless the samples show otherwise, "48,000 Hz" has thousands, and "2,500 MHz" or "1,250 ms" has
        // none.
        const bool hasComma = digits.find(',') != std::string_view::npos;
        const bool likeTheSamples = hasComma == (decimalMark == ',');
        const bool isDecimal = likeTheSamples || isInterval || hertzFor(1, unit) > 1;
        number = isDecimal == hasComma ? withComma : withPoint;
        doubtful = !likeTheSamples && isDecimal == hasComma;
    }
    const auto rate = number ? rateFromSetting(name, *number, unit) : std::nullopt;
    if (!rate)
        return std::nullopt;
    const bool bare = isInterval && unit.empty() && !secondsPerUnit(splitLabel(name));
    return WrittenRate{*rate, bare, doubtful};
}

} // namespace sidelobe::io
