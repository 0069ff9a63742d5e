#include "core/present/result_json.h"

#include "core/base/text.h"
#include "core/present/result_text.h"
#include "core/spectra/labels.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

void setValue(Json& object, const std::string& key, const Quantity& quantity, double value, bool decibels) {
    constexpr double largestCount = 0x1p53;
    const bool isCount = quantity.step == 1 && quantity.unit.empty() && std::abs(value) < largestCount;
    object.set(key, isCount ? Json(int64_t(value)) : Json(quantity.shown(value, decibels)));
    if (quantity.decibels)
        object.set(key + "_db", quantity.decibels->of(value));
}

void setReading(Json& json, const Reading& reading, bool decibels) {
    const std::string& key = reading.quantity.key;
    const size_t dot = key.find('.');
    if (dot == std::string::npos) {
        setValue(json, key, reading.quantity, reading.value, decibels);
        return;
    }
    Json inner = Json::object();
    if (const Json known = json[key.substr(0, dot)]; !known.isNull())
        inner.update(known);
    setValue(inner, key.substr(dot + 1), reading.quantity, reading.value, decibels);
    json.set(key.substr(0, dot), inner);
}

void setUnit(Json& units, const std::string& prefix, const Quantity& quantity, bool decibels) {
    if (!quantity.unit.empty())
        units.set(prefix + quantity.key, quantity.shownUnit(decibels));
    if (quantity.decibels)
        units.set(prefix + quantity.key + "_db", quantity.decibels->unit);
}

Json tableJson(const ResultTable& table, bool decibels) {
    Json rows = Json::array();
    for (const ResultRow& row : table.rows) {
        Json object = table.named ? Json::object({{"name", row.mark.label}}) : Json::object();
        for (size_t column = 0; column < table.columns.size(); ++column) {
            const Quantity& quantity = table.columns[column];
            if (!quantity.isText)
                setValue(object, quantity.key, quantity, row.values[column], decibels);
            else
                object.set(quantity.key, row.texts.contains(column) ? Json(row.texts.at(column)) : Json());
        }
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

Json doubtsJson(const Result& result) {
    Json list = Json::array();
    for (const Doubt& doubt : result.doubts)
        list.push(Json::object({{"doubt", nameOf(doubt.kind)},
                                {"reason", doubt.reason},
                                {"keys", doubt.keys.empty() ? Json() : Json(doubt.keys)},
                                {"allowed", doubt.allowed}}));
    return list;
}

} // namespace

std::vector<std::string> columnKeys(const ResultTable& table) {
    const ResultTable blank{.columns = table.columns,
                            .rows = {{std::vector<double>(table.columns.size())}},
                            .named = table.named};
    std::vector<std::string> keys;
    for (const auto& [key, value] : tableJson(blank, false).item(0).members())
        keys.push_back(key);
    return keys;
}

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

Json resultJson(const Result& result, bool decibels) {
    Json json = Json::object({{"measurement", result.name}});
    json.update(originJson(result.origin, result.resolution, decibels));
    if (result.spectrum) {
        const auto& [origin, spectrum] = *result.spectrum;
        json.update(Json::object({{"level_unit", levelUnit(origin.channel, spectrum.scale, decibels)},
                                  {"average", setting("average").get(origin.settings)},
                                  {"averages", spectrum.averages},
                                  {"skipped_frames", spectrum.skippedFrames}}));
    }
    json.update(result.facts);
    Json units = Json::object();
    for (const Reading& reading : result.readings) {
        setReading(json, reading, decibels);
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

Json listJson(std::span<const Result> results, const std::string& key, bool decibels) {
    Json list = Json::array();
    for (const Result& result : results)
        list.push(resultJson(result, decibels));
    Json json = verdictsJson(verdictsOf(results));
    json.set(key, list);
    return json;
}

Json channelsJson(std::span<const Result> results, bool decibels) {
    Json json = resultJson(results.front(), decibels);
    json.update(listJson(results, "channels", decibels));
    return json;
}

Json failuresJson(std::span<const Failure> failures, std::span<const Channel> channels) {
    Json list = Json::array();
    for (const Failure& failure : failures)
        list.push(Json::object({{"measurement", failure.analysis},
                                {"channel", channels[failure.channel].name},
                                {"message", failure.message}}));
    return Json::object(
        {{"errors", list}, {"passed", false}, {"verdict", "fail"}, {"reason", failures.front().message}});
}

Json timingJson(const Timing& timing) {
    Json json = Json::object();
    for (const TimingField& field : timingFields)
        json.set(field.name, timing.*field.seconds);
    return json;
}

Json workJson(const JobReport& report, const std::optional<CrossCheck>& check) {
    Json json = Json::object();
    if (!report.backend.empty())
        json = Json::object({{"backend", report.backend},
                             {"backend_path", Json::textOrNull(report.path)},
                             {"backend_note", Json::textOrNull(report.note)},
                             {"timing", timingJson(report.timing)}});
    if (check)
        json.set(
            "verify",
            Json::object({{"agree", check->agrees()}, {"error", check->error}, {"limit", check->limit}}));
    json.set("warnings", report.warnings);
    return json;
}

} // namespace sidelobe
