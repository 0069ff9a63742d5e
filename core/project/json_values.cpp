#include "core/project/json_values.h"

#include "core/base/platform/file.h"

#include <QByteArray>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace sidelobe::json {

Json from(const std::optional<Interval>& interval) {
    return interval ? Json(std::vector{interval->low, interval->high}) : Json();
}

std::string toText(const Json& value, const std::string& otherwise) {
    if (value.isBoolean())
        return value.dumpLine();
    if (!value.isNumber())
        return value.textOr(otherwise);
    const int64_t whole = value.integerOr(0);
    return double(whole) == value.number() ? std::to_string(whole) : fmt::format("{}", value.number());
}

std::optional<double> toNumber(const Json& value) {
    return value.isNumber() ? std::optional(value.numberOr(0)) : std::nullopt;
}

std::optional<Interval> toInterval(const Json& value) {
    const Interval interval{value.item(0).numberOr(NAN), value.item(1).numberOr(NAN)};
    return interval.size() > 0 && std::isfinite(interval.size()) ? std::optional(interval) : std::nullopt;
}

Json readFile(const Path& path, int64_t mostMib, const std::string& what) {
    const InputFile file(path);
    if (file.size() > mostMib << 20)
        throw fileError(path, fmt::format("This is larger than {} MiB, so it is not a {}.", mostMib, what));
    std::string text(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(text)));
    try {
        return Json::parse(text);
    } catch (const JsonError& error) {
        throw fileError(path, fmt::format("This is not a {}, or is damaged: {}.", what, error.what()));
    }
}

Json from(const std::vector<Annotation>& annotations) {
    Json list = Json::array();
    for (const Annotation& annotation : annotations)
        list.push(Json::object({{"first_sample", annotation.firstSample},
                                {"sample_count", annotation.sampleCount},
                                {"low_hz", annotation.lowHz},
                                {"high_hz", annotation.highHz},
                                {"label", annotation.label},
                                {"comment", annotation.comment}}));
    return list;
}

std::vector<Annotation> toAnnotations(const Json& value) {
    std::vector<Annotation> annotations;
    for (const Json& item : value.itemsOrNone())
        annotations.push_back({item["first_sample"].integerOr(0), item["sample_count"].integerOr(0),
                               toNumber(item["low_hz"]), toNumber(item["high_hz"]), toText(item["label"]),
                               toText(item["comment"])});
    return annotations;
}

Json from(const AnalysisSettings& settings) {
    Json object = Json::object();
    for (const Setting& entry : settingsTable())
        object.set(entry.name, entry.get(settings));
    return object;
}

AnalysisSettings toAnalysisSettings(const Json& value) {
    AnalysisSettings settings = Settings().analysis;
    for (const Setting& entry : settingsTable())
        entry.set(settings, toText(value[entry.name], entry.get(settings)));
    return settings;
}

Json from(const DisplaySettings& settings) {
    return Json::object({{"annotations", settings.annotations},
                         {"harmonics", settings.harmonics},
                         {"sideband_hz", settings.sidebandHz}});
}

DisplaySettings toDisplaySettings(const Json& value) {
    return {value["annotations"].booleanOr(true), value["harmonics"].booleanOr(false),
            toNumber(value["sideband_hz"])};
}

Json from(const View& view) {
    return Json::object({{"time_s", from(view.seconds)}, {"frequency_hz", from(view.frequenciesHz)}});
}

View toView(const Json& value) {
    return {toInterval(value["time_s"]), toInterval(value["frequency_hz"])};
}

Json from(const Trace& trace) {
    const QByteArray levels(reinterpret_cast<const char*>(trace.levelsDb.data()),
                            qsizetype(trace.levelsDb.size() * sizeof(float)));
    return Json::object({{"name", trace.name},
                         {"level_reference", trace.reference},
                         {"center_hz", trace.axis.centerHz},
                         {"center_bin", trace.axis.centerBin},
                         {"step_hz", trace.axis.stepHz},
                         {"bins", trace.axis.bins},
                         {"has_rate", trace.hasRate},
                         {"levels_db", levels.toBase64().toStdString()}});
}

Trace toTrace(const Json& value) {
    Trace trace{toText(value["name"]), toText(value["level_reference"]),
                FrequencyAxis{value["center_hz"].numberOr(0), value["center_bin"].integerOr(0),
                              value["step_hz"].numberOr(0), value["bins"].integerOr(0)}};
    if (value["has_rate"].isBoolean())
        trace.hasRate = value["has_rate"].booleanOr(false);
    const QByteArray levels = QByteArray::fromBase64(QByteArray::fromStdString(value["levels_db"].textOr()));
    trace.levelsDb.resize(size_t(levels.size()) / sizeof(float));
    if (trace.axis.bins < 1 || trace.axis.stepHz <= 0 || std::ssize(trace.levelsDb) != trace.axis.bins)
        throw Error(ErrorKind::Usage, "Its reference trace is damaged.");
    std::memcpy(trace.levelsDb.data(), levels.data(), trace.levelsDb.size() * sizeof(float));
    return trace;
}

} // namespace sidelobe::json
