#include "core/analyses/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace sidelobe {
namespace {

/// A quantity under one of its keys.
struct Keyed {
    std::string key;
    std::string unit;
    std::optional<Decibels> decibels;

    double of(double value) const { return decibels ? decibels->of(value) : value; }
};

std::vector<Keyed> keysOf(const Quantity& quantity) {
    std::vector<Keyed> keys{{quantity.key, quantity.unit}};
    if (quantity.decibels)
        keys.push_back({quantity.key + "_db", quantity.decibels->unit, quantity.decibels});
    return keys;
}

Verdict verdictOn(const Limit& limit, const std::string& unit, std::span<const double> values,
                  std::vector<Doubt> doubts) {
    // A least value asks for something to be there.
    const double ofNone = limit.min && values.empty() ? NAN : HUGE_VAL;
    Verdict worst{limit.key, unit, NAN, limit.min, limit.max, ofNone, std::move(doubts)};
    for (const double value : values) {
        const double aboveMin = limit.min ? value - *limit.min : HUGE_VAL;
        const double belowMax = limit.max ? *limit.max - value : HUGE_VAL;
        const double margin = std::isnan(value) ? NAN : std::min(aboveMin, belowMax);
        if (!(margin > worst.margin)) {
            worst.value = value;
            worst.margin = margin;
        }
        if (std::isnan(margin))
            break;
    }
    // A missing signal is the very fault that some limits look for.
    if (worst.margin < 0)
        std::erase_if(worst.doubts, [](const Doubt& doubt) { return doubt.kind == DoubtKind::Dead; });
    return worst;
}

/// `places` are tables and their rows, such as "bands" and "bands.2", or one empty name for a reading.
std::vector<Doubt> doubtsOn(const Result& result, const std::vector<std::string>& places,
                            const Quantity& quantity) {
    std::vector<Doubt> doubts = result.doubts;
    std::erase_if(doubts, [&](const Doubt& doubt) {
        return doubt.allowed || std::ranges::none_of(places, [&](const std::string& place) {
                   return doubt.touches(place, quantity.key);
               });
    });
    return doubts;
}

struct Rows {
    size_t first = 0;
    size_t count = 0;
};

/// The rows that a key such as "bands.rms" or "peaks.0.frequency" names in this column, if it names any. They
/// need not exist.
std::optional<Rows> rowsUnder(const std::string& key, const ResultTable& table, const Keyed& keyed) {
    const std::string front = table.key + ".";
    const std::string back = "." + keyed.key;
    if (!key.starts_with(front) || !key.ends_with(back))
        return std::nullopt;
    if (key == table.key + back)
        return Rows{0, table.rows.size()};
    size_t row = 0;
    const char* const end = key.data() + key.size() - back.size();
    const auto [stop, error] = std::from_chars(key.data() + front.size(), end, row);
    if (error != std::errc() || stop != end)
        return std::nullopt;
    return Rows{std::min(row, table.rows.size()), 1};
}

Verdict ownVerdict(const Result& result, const Limit& limit) {
    for (const Reading& reading : result.readings) {
        for (const Keyed& keyed : keysOf(reading.quantity)) {
            if (keyed.key == limit.key)
                return verdictOn(limit, keyed.unit, std::vector{keyed.of(reading.value)},
                                 doubtsOn(result, {""}, reading.quantity));
        }
    }
    for (const ResultTable& table : result.tables) {
        for (size_t column = 0; column < table.columns.size(); ++column) {
            for (const Keyed& keyed : keysOf(table.columns[column])) {
                const std::optional<Rows> rows = rowsUnder(limit.key, table, keyed);
                if (!rows)
                    continue;
                if (table.columns[column].isText)
                    throw Error(
                        ErrorKind::Usage,
                        fmt::format(
                            "There is a limit on \"{}\", but that is text, and only numbers take limits.",
                            limit.key));
                std::vector<double> values;
                std::vector<std::string> places{table.key};
                for (size_t row = rows->first; row < rows->first + rows->count; ++row) {
                    values.push_back(row < table.rows.size() ? keyed.of(table.rows[row].values[column])
                                                             : NAN);
                    if (!result.doubts.empty())
                        places.push_back(fmt::format("{}.{}", table.key, row));
                }
                return verdictOn(limit, keyed.unit, values, doubtsOn(result, places, table.columns[column]));
            }
        }
    }
    std::vector<std::string> known;
    for (const LimitKey& entry : limitKeys(result))
        known.push_back(entry.key);
    throw Error(ErrorKind::Usage,
                fmt::format("There is a limit on \"{}\", but the analysis {} gives only {}.", limit.key,
                            result.name, fmt::join(known, ", ")));
}

} // namespace

std::vector<LimitKey> limitKeys(const Result& result) {
    std::vector<LimitKey> keys;
    const auto add = [&](const std::string& prefix, const std::string& title, const Quantity& quantity) {
        for (const Keyed& keyed : keysOf(quantity))
            keys.push_back({prefix + keyed.key,
                            title + quantity.label + (keyed.unit.empty() ? "" : " (" + keyed.unit + ")")});
    };
    for (const Reading& reading : result.readings)
        add("", "", reading.quantity);
    for (const ResultTable& table : result.tables)
        for (const Quantity& column : table.columns)
            if (!column.isText)
                add(table.key + ".", table.title + ": ", column);
    return keys;
}

Verdict judge(const Result& result, const Limit& limit) {
    Verdict verdict = ownVerdict(result, limit);
    if (!verdict.passed() || !result.withEnds)
        return verdict;
    if (const Verdict whole = ownVerdict(*result.withEnds, limit); !(whole.margin >= 0))
        verdict.doubts.push_back(
            {DoubtKind::Missing,
             fmt::format(
                 "These frames leave out what lies at the ends of the selection. With that, it is {:.7g}.",
                 whole.value)});
    return verdict;
}

} // namespace sidelobe
