#include "core/io/loggers/comtrade_config.h"

#include "core/base/text.h"
#include "core/io/support/names.h"
#include "core/io/text/cells.h"
#include "core/io/text/dates.h"
#include "core/io/time/clock.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io::comtrade {
namespace {

struct Fields {
    std::vector<std::string_view> cells;

    std::string_view operator[](size_t at) const { return at < cells.size() ? cells[at] : ""; }
    std::optional<double> number(size_t at) const {
        const auto value = parseCell((*this)[at], '.');
        return value && std::isfinite(*value) ? value : std::nullopt;
    }
};

/// The number in "6A" or "12D".
std::optional<int64_t> countIn(std::string_view field, char letter) {
    if (field.empty() || (field.back() | 0x20) != letter)
        return std::nullopt;
    const double count = parseCell(trimmed(field.substr(0, field.size() - 1)), '.').value_or(-1);
    return count >= 0 && count < 1e6 ? std::optional(int64_t(count)) : std::nullopt;
}

class Parser {
public:
    Parser(const Input& input, std::string_view text) : input_(input), lines_(linesOf(text)) {}

    Config parse() {
        const Fields first = next();
        Config config{labelFromBytes(first[0]), labelFromBytes(first[1]),
                      std::string(first[2].empty() ? "1991" : first[2].substr(0, 4))};
        const Fields counts = next();
        const auto analogueCount = countIn(counts[1], 'a');
        const auto statusCount = countIn(counts[2], 'd');
        if (!analogueCount || !statusCount)
            throw fault("the numbers of channels");
        input_.checkChannelCount(*analogueCount + *statusCount);
        for (int64_t index = 0; index < *analogueCount; ++index)
            config.analogues.push_back(analogue(next()));
        for (int64_t index = 0; index < *statusCount; ++index)
            config.statusNames.push_back(labelFromBytes(next()[1]));
        config.lineHz = next().number(0);
        readRates(config);
        const Fields start = next();
        config.start = dateIn(start, config.edition == "1991");
        config.trigger = dateIn(next(), config.edition == "1991");
        config.type = typeNamed(lowerCase(next()[0]));
        // Stamps count nanoseconds if the start is given to those.
        const bool fine = start[1].size() - std::min(start[1].find('.'), start[1].size()) > 7;
        const double factor = next().number(0).value_or(0);
        config.stampSeconds = (fine ? 1e-9 : 1e-6) * (factor > 0 ? factor : 1);
        // Such as "-5h30".
        const std::string_view zone = next()[0];
        const size_t mark = std::min(zone.find('h'), zone.size());
        const double minutes = parseCell(zone.substr(std::min(mark + 1, zone.size())), '.').value_or(0);
        const double zoneSeconds = 3600 * parseCell(zone.substr(0, mark), '.').value_or(0) +
                                   (zone.starts_with('-') ? -60 : 60) * minutes;
        config.start = later(config.start, -zoneSeconds);
        config.trigger = later(config.trigger, -zoneSeconds);
        return config;
    }

private:
    Fields next() { return {splitCells(at_++ < lines_.size() ? lines_[at_ - 1] : "", ',')}; }

    Error fault(std::string_view wanted) const {
        return input_.error("is damaged: line {} of its COMTRADE configuration does not give {}.", at_,
                            wanted);
    }

    Analogue analogue(const Fields& fields) const {
        // Decimal commas would make more fields.
        constexpr size_t fieldCount = 13;
        if (!fields.number(5) || !fields[fieldCount].empty() || fields.number(fieldCount - 1))
            throw fault("an analogue channel");
        Analogue channel{labelFromBytes(fields[1]), labelFromBytes(fields[4]), *fields.number(5),
                         fields.number(6).value_or(0), 1e-6 * fields.number(7).value_or(0)};
        if (lowerCase(fields[12]) == "s" && fields.number(10) > 0 && fields.number(11) > 0)
            channel.toPrimary = *fields.number(10) / *fields.number(11);
        return channel;
    }

    void readRates(Config& config) {
        const double count = next().number(0).value_or(-1);
        if (count < 0 || count > 999)
            throw fault("the number of rates");
        config.statesNoRates = count == 0;
        while (double(config.stretches.size()) < std::max(count, 1.0)) {
            const Fields fields = next();
            const double end = fields.number(1).value_or(-1);
            if (!(fields.number(0) >= 0) || end < 0 || end > 1e15 ||
                (!config.stretches.empty() && end < double(config.stretches.back().end)))
                throw fault("a rate and its last sample");
            config.stretches.push_back({*fields.number(0), int64_t(end)});
        }
    }

    static std::optional<StartTime> dateIn(const Fields& fields, bool monthFirst) {
        const auto date = parseDateCell(fields[0]);
        const auto clock = parseDateCell(fields[1]);
        if (!date || !date->hasDate || !clock)
            return std::nullopt;
        // Some recorders keep to the other edition's order.
        for (const bool other : {false, true})
            if (const auto days =
                    daysOf(*date, monthFirst != other ? DateOrder::MonthDayYear : DateOrder::DayMonthYear))
                return dateAt(86400 * *days, clock->clockSeconds);
        return std::nullopt;
    }

    std::optional<NumberType> typeNamed(const std::string& name) const {
        using enum NumberType;
        for (const auto& [known, type] : {std::pair{"binary", I16}, {"binary32", I32}, {"float32", F32}})
            if (name == known)
                return type;
        if (name != "ascii")
            throw fault("ASCII, BINARY, BINARY32 or FLOAT32");
        return std::nullopt;
    }

    const Input& input_;
    std::vector<std::string_view> lines_;
    size_t at_ = 0;
};

} // namespace

bool isConfig(std::string_view head) {
    const std::vector<std::string_view> lines = linesOf(head);
    const Fields counts{splitCells(lines.size() > 1 ? lines[1] : "", ',')};
    return counts.number(0) && countIn(counts[1], 'a') && countIn(counts[2], 'd');
}

Config parseConfig(const Input& input, std::string_view text) {
    return Parser(input, text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0)).parse();
}

} // namespace sidelobe::io::comtrade
