// A result as JSON and as a table for a file.

#include "core/io/export/shown_path.h"
#include "core/present/presentation.h"

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

double shown(const Quantity& quantity, double value, bool decibels) {
    return decibels && quantity.decibels ? quantity.decibels->of(value) : value;
}

const std::string& shownUnit(const Quantity& quantity, bool decibels) {
    return decibels && quantity.decibels ? quantity.decibels->unit : quantity.unit;
}

void setValue(Json& object, const Quantity& quantity, double value, bool decibels) {
    constexpr double largestCount = 0x1p53;
    const bool isCount = quantity.step == 1 && quantity.unit.empty() && std::abs(value) < largestCount;
    object.set(quantity.key, isCount ? Json(int64_t(value)) : Json(shown(quantity, value, decibels)));
    if (quantity.decibels)
        object.set(quantity.key + "_db", quantity.decibels->of(value));
}

void setUnit(Json& units, const std::string& prefix, const Quantity& quantity, bool decibels) {
    if (!quantity.unit.empty())
        units.set(prefix + quantity.key, shownUnit(quantity, decibels));
    if (quantity.decibels)
        units.set(prefix + quantity.key + "_db", quantity.decibels->unit);
}

Json tableJson(const ResultTable& table, bool decibels) {
    Json rows = Json::array();
    for (const ResultRow& row : table.rows) {
        Json object = table.named ? Json::object({{"name", row.mark.label}}) : Json::object();
        for (size_t column = 0; column < table.columns.size(); ++column)
            setValue(object, table.columns[column], row.values[column], decibels);
        rows.push(object);
    }
    return rows;
}

Json limitJson(const Verdict& verdict) {
    Json json = Json::object({{"key", verdict.key},
                              {"value", verdict.value},
                              {"unit", verdict.unit},
                              {"min", verdict.min},
                              {"max", verdict.max},
                              {"margin", verdict.margin}});
    json.update(verdictsJson({&verdict, 1}));
    return json;
}

Json doubtsJson(const MeasurementResult& result) {
    Json list = Json::array();
    for (const Doubt& doubt : result.doubts)
        list.push(Json::object({{"doubt", nameOf(doubt.kind)},
                                {"reason", doubt.reason},
                                {"keys", doubt.keys.empty() ? Json() : Json(doubt.keys)},
                                {"allowed", doubt.allowed}}));
    return list;
}

Properties propertiesOf(const MeasurementResult& result, bool decibels) {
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

ResultTable readingsTable(const MeasurementResult& result) {
    ResultTable table{.rows = {{}}};
    for (const Reading& reading : result.readings) {
        table.columns.push_back(reading.quantity);
        table.rows[0].values.push_back(reading.value);
    }
    return table;
}

Table numbersOf(const ResultTable& source, bool decibels) {
    Table table;
    for (size_t column = 0; column < source.columns.size(); ++column) {
        const Quantity& quantity = source.columns[column];
        const std::string& unit = shownUnit(quantity, decibels);
        const std::string header = unit.empty() ? quantity.key : fmt::format("{} ({})", quantity.key, unit);
        if (column == 0)
            table.axisHeader = header;
        else if (quantity.inFiles)
            table.headers.push_back(header);
    }
    for (const ResultRow& row : source.rows)
        for (size_t column = 0; column < source.columns.size(); ++column)
            if (source.columns[column].inFiles)
                (column == 0 ? table.axis : table.values)
                    .push_back(shown(source.columns[column], row.values[column], decibels));
    return table;
}

} // namespace

Json verdictsJson(std::span<const Verdict> verdicts) {
    const std::optional<Judgement> worst = judgementOf(verdicts);
    if (!worst)
        return Json::object({{"passed", Json()}, {"verdict", Json()}, {"reason", Json()}});
    std::vector<std::string> reasons;
    for (const Verdict& verdict : verdicts)
        if (verdict.judgement() == *worst)
            reasons.push_back(reasonText(verdict));
    const bool passed = *worst == Judgement::Pass;
    return Json::object(
        {{"passed", passed},
         {"verdict", lowerCase(judgementText(*worst))},
         {"reason", passed && reasons.size() > 1 ? fmt::format("All {} limits are met.", reasons.size())
                                                 : fmt::format("{}.", fmt::join(reasons, ". "))}});
}

Json resultJson(const MeasurementResult& result, bool decibels) {
    Json json = Json::object({{"measurement", result.name}});
    json.update(originJson(result.origin, result.resolution, decibels));
    if (result.spectrum) {
        const auto& [origin, spectrum] = *result.spectrum;
        json.update(Json::object({{"level_unit", levelUnit(origin.channel, spectrum.scale, decibels)},
                                  {"average", setting("average").get(origin.settings)},
                                  {"averages", spectrum.averages},
                                  {"skipped_frames", spectrum.skippedFrames}}));
    }
    Json units = Json::object();
    for (const Reading& reading : result.readings) {
        setValue(json, reading.quantity, reading.value, decibels);
        setUnit(units, "", reading.quantity, decibels);
    }
    for (const ResultTable& table : result.tables) {
        json.set(table.key, tableJson(table, decibels));
        for (const Quantity& column : table.columns)
            setUnit(units, table.key + ".", column, decibels);
    }
    Json verdicts = Json::array();
    for (const Verdict& verdict : result.verdicts)
        verdicts.push(limitJson(verdict));
    json.update(Json::object(
        {{"units", units}, {"notes", result.notes}, {"doubts", doubtsJson(result)}, {"limits", verdicts}}));
    json.update(verdictsJson(result.verdicts));
    return json;
}

std::vector<std::string> tableKeys(const MeasurementResult& result) {
    std::vector<std::string> keys;
    keys.reserve(result.tables.size());
    for (const ResultTable& table : result.tables)
        keys.push_back(table.key);
    if (!result.readings.empty())
        keys.emplace_back("readings");
    if (result.spectrum)
        keys.emplace_back("spectrum");
    return keys;
}

Table exportedTable(const MeasurementResult& result, const std::string& key, bool decibels) {
    const std::vector<std::string> keys = tableKeys(result);
    const size_t index = std::ranges::find(keys, lowerCase(key)) - keys.begin();
    if (index == keys.size())
        throw Error(ErrorKind::Usage, fmt::format("The measurement {} has no table \"{}\". It has {}.",
                                                  result.name, key, fmt::join(keys, ", ")));
    Table table = keys[index] == "spectrum"   ? spectrumTable({&*result.spectrum, 1}, decibels)
                  : keys[index] == "readings" ? numbersOf(readingsTable(result), decibels)
                                              : numbersOf(result.tables[index], decibels);
    table.properties = propertiesOf(result, decibels);
    // The header of each column gives its own.
    std::erase_if(table.properties, [&](const auto& entry) {
        return entry.first == "unit" && result.spectrum &&
               result.spectrum->origin.channel.unit != result.origin.channel.unit;
    });
    if (index < result.tables.size() && result.tables[index].named)
        for (size_t row = 0; row < result.tables[index].rows.size(); ++row)
            table.properties.emplace_back(fmt::format("row {}", row + 1),
                                          result.tables[index].rows[row].mark.label);
    return table;
}

} // namespace sidelobe
