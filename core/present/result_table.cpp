#include "core/present/result_table.h"

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/io/export/shown_path.h"
#include "core/present/result_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace sidelobe {

namespace {

Error cannotShare(const std::string& one, const std::string& other, const std::string& what) {
    return {ErrorKind::Usage, fmt::format("The results of \"{}\" and \"{}\" have different {}, so they "
                                          "cannot share a table. Write them one at a time.",
                                          one, other, what)};
}

Properties propertiesOf(const Result& result, bool decibels) {
    const Origin& origin = result.origin;
    Properties properties{{"program", fmt::format("Sidelobe {}", version())},
                          {"file", shownPath(origin.file)},
                          {"channel", origin.channel.name},
                          {"selection", spanText(origin)}};
    if (result.resolution)
        properties = propertiesOf(origin, *result.resolution, result.report, decibels);
    else
        for (const std::string& warning : result.report.warnings)
            properties.emplace_back("warning", warning);
    if (result.spectrum) {
        properties.emplace_back("average", setting("average").get(origin.settings));
        properties.emplace_back("averages", std::to_string(result.spectrum->spectrum.averages));
    }
    properties.emplace_back("measurement", result.name);
    for (const Verdict& verdict : result.verdicts)
        properties.emplace_back("limit", verdictText(verdict));
    return properties;
}

/// A row for each result, with its values as they are shown. A unit that differs between the rows follows
/// their names.
ResultTable readingsTable(std::span<const Result> results, bool decibels) {
    const Result& first = results.front();
    const auto keyOf = [](const Reading& reading) { return reading.quantity.key; };
    ResultTable table{.named = results.size() > 1};
    for (const Result& result : results) {
        if (!std::ranges::equal(result.readings, first.readings, {}, keyOf, keyOf))
            throw cannotShare(first.channelName, result.channelName, "readings");
        table.rows.push_back({.mark = {result.channelName}});
    }
    for (size_t column = 0; column < first.readings.size(); ++column) {
        const auto unitIn = [&](const Result& result) {
            return result.readings[column].quantity.shownUnit(decibels);
        };
        const bool alike = std::ranges::count(results, unitIn(first), unitIn) == std::ssize(results);
        const Quantity& quantity = first.readings[column].quantity;
        table.columns.push_back(
            {.key = quantity.key, .unit = alike ? unitIn(first) : "", .inFiles = quantity.inFiles});
        for (size_t row = 0; row < results.size(); ++row) {
            const Reading& reading = results[row].readings[column];
            table.rows[row].values.push_back(reading.quantity.shown(reading.value, decibels));
            if (!alike && !unitIn(results[row]).empty())
                table.rows[row].mark.label += fmt::format(", {} in {}", quantity.key, unitIn(results[row]));
        }
    }
    return table;
}

Table numbersOf(const ResultTable& source, bool decibels) {
    Table table;
    for (size_t column = 0; column < source.columns.size(); ++column) {
        const Quantity& quantity = source.columns[column];
        const std::string& unit = quantity.shownUnit(decibels);
        const std::string header = unit.empty() ? quantity.key : fmt::format("{} ({})", quantity.key, unit);
        if (column == 0)
            table.axisHeader = header;
        else if (quantity.inFiles && !quantity.isText)
            table.headers.push_back(header);
        if (quantity.inFiles && quantity.isText) {
            TextColumn& texts = table.texts.emplace_back(TextColumn{header});
            for (const ResultRow& row : source.rows)
                texts.cells.push_back(row.texts.contains(column) ? row.texts.at(column) : "");
        }
    }
    for (const ResultRow& row : source.rows)
        for (size_t column = 0; column < source.columns.size(); ++column)
            if (source.columns[column].inFiles && (column == 0 || !source.columns[column].isText))
                (column == 0 ? table.axis : table.values)
                    .push_back(source.columns[column].shown(row.values[column], decibels));
    return table;
}

/// With how it was made, and the names of its rows.
Table described(Table table, const Result& result, const ResultTable* source, bool decibels) {
    table.properties = propertiesOf(result, decibels);
    // The header of each column gives its own.
    if (result.spectrum && result.spectrum->origin.channel.unit != result.origin.channel.unit)
        std::erase_if(table.properties, [](const auto& entry) { return entry.first == "unit"; });
    for (size_t row = 0; source != nullptr && source->named && row < source->rows.size(); ++row)
        table.properties.emplace_back(fmt::format("row {}", row + 1), source->rows[row].mark.label);
    return table;
}

Table tableOf(const Result& result, const std::string& key, bool decibels) {
    if (const auto array = std::ranges::find(result.arrays, key, &ResultArray::key);
        array != result.arrays.end()) {
        Table table = array->table(decibels);
        std::erase_if(table.properties, [](const auto& entry) { return entry.first == "warning"; });
        for (const std::string& warning : result.report.warnings)
            table.properties.emplace_back("warning", warning);
        for (const Verdict& verdict : result.verdicts)
            table.properties.emplace_back("limit", verdictText(verdict));
        return table;
    }
    if (const auto table = std::ranges::find(result.tables, key, &ResultTable::key);
        table != result.tables.end())
        return described(numbersOf(*table, decibels), result, &*table, decibels);
    if (key == "spectrum" && result.spectrum)
        return described(spectrumTable(result.spectrum->origin, result.spectrum->spectrum, decibels), result,
                         nullptr, decibels);
    throw Error(ErrorKind::Usage, fmt::format("The analysis {} has no table \"{}\". It has {}.", result.name,
                                              key, fmt::join(tableKeys(result), ", ")));
}

/// For lists whose rows differ: one under the other, each row with the number of its channel. None if they
/// are no lists, if they can stand side by side, or if their columns differ too.
std::optional<Table> stacked(std::span<const Result> results, const std::string& key, bool decibels) {
    std::vector<Table> tables;
    for (const Result& result : results) {
        if (std::ranges::count(result.tables, key, &ResultTable::key) == 0)
            return std::nullopt;
        const Table& table = tables.emplace_back(tableOf(result, key, decibels));
        if (table.headers != tables[0].headers || table.axisHeader != tables[0].axisHeader)
            return std::nullopt;
    }
    const Table& first = tables[0];
    if (std::ranges::count(tables, first.axis, &Table::axis) == std::ssize(tables))
        return std::nullopt;
    Table all{first.properties, "channel", {}, first.headers};
    all.headers.insert(all.headers.begin(), first.axisHeader);
    for (const TextColumn& column : first.texts)
        all.texts.push_back({column.header});
    for (size_t index = 0; const Table& table : tables) {
        const size_t channel = results[index++].channel;
        for (const auto& property : table.properties)
            if (std::ranges::count(first.properties, property) == 0)
                all.properties.emplace_back(fmt::format("{} of channel {}", property.first, channel),
                                            property.second);
        for (size_t column = 0; column < all.texts.size(); ++column)
            std::ranges::copy(table.texts.at(column).cells, std::back_inserter(all.texts[column].cells));
        const size_t width = table.headers.size();
        for (size_t row = 0; row < table.axis.size(); ++row) {
            all.axis.push_back(double(channel));
            all.values.push_back(table.axis[row]);
            std::ranges::copy(std::span(table.values).subspan(row * width, width),
                              std::back_inserter(all.values));
        }
    }
    return all;
}

} // namespace

std::vector<std::string> tableKeys(const Result& result) {
    std::vector<std::string> keys;
    keys.reserve(result.arrays.size() + result.tables.size() + 2);
    for (const ResultArray& array : result.arrays)
        keys.push_back(array.key);
    for (const ResultTable& table : result.tables)
        keys.push_back(table.key);
    if (!result.readings.empty())
        keys.emplace_back("readings");
    if (result.spectrum)
        keys.emplace_back("spectrum");
    std::ranges::stable_partition(keys, [&](const std::string& key) { return key == result.mainKey; });
    return keys;
}

Table exportedTable(std::span<const Result> results, const std::string& key, bool decibels) {
    if (lowerCase(key) == "readings" && !results.front().readings.empty()) {
        const ResultTable readings = readingsTable(results, decibels);
        Table table = described(numbersOf(readings, decibels), results.front(), &readings, decibels);
        for (const Result& result : results.subspan(1))
            for (const auto& [name, value] : propertiesOf(result, decibels))
                if (name == "warning" || name == "limit")
                    table.properties.emplace_back(name + " of " + result.channelName, value);
        return table;
    }
    if (std::optional<Table> table = stacked(results, lowerCase(key), decibels))
        return std::move(*table);
    SideBySide tables(results.size());
    for (const Result& result : results)
        tables.add(result.channelName, tableOf(result, lowerCase(key), decibels));
    return std::move(tables).finish();
}

void SideBySide::add(const std::string& name, Table table) {
    if (count_ == 1) {
        joined_ = std::move(table);
        return;
    }
    if (!table.axisInNpy)
        throw Error(ErrorKind::Usage,
                    "A file holds this result for one channel only. Write them one at a time.");
    if (added_ == 0) {
        width_ = table.headers.size();
        firstName_ = name;
        firstProperties_ = table.properties;
        joined_ = {table.properties,
                   table.axisHeader,
                   table.axis,
                   {},
                   std::vector<double>(table.values.size() * count_)};
    }
    if (table.axis != joined_.axis || table.headers.size() != width_ ||
        table.axisHeader != joined_.axisHeader)
        throw cannotShare(firstName_, name,
                          table.axisHeader.starts_with("frequency") ? "frequencies" : "rows");
    for (const auto& property : table.properties)
        if (std::ranges::find(firstProperties_, property) == firstProperties_.end())
            joined_.properties.emplace_back(fmt::format("{} of trace {}", property.first, added_ + 1),
                                            property.second);
    for (const std::string& header : table.headers)
        joined_.headers.push_back(header.starts_with(name + " (") ? header
                                                                  : fmt::format("{}: {}", name, header));
    for (TextColumn& column : table.texts)
        joined_.texts.push_back({fmt::format("{}: {}", name, column.header), std::move(column.cells)});
    for (size_t row = 0; row < table.axis.size(); ++row)
        std::copy_n(table.values.data() + row * width_, width_,
                    joined_.values.data() + (row * count_ + added_) * width_);
    ++added_;
}

} // namespace sidelobe
