#include "core/project/json_values.h"

#include <QVariant>

#include <cmath>
#include <cstring>

namespace sidelobe::json {
namespace {

constexpr std::array<const char*, 3> traceNames{"mean", "max", "min"};

} // namespace

QJsonValue from(const std::string& text) {
    return QString::fromStdString(text);
}

QJsonValue from(const std::optional<double>& number) {
    return number ? QJsonValue(*number) : QJsonValue();
}

QJsonValue from(const std::optional<Interval>& interval) {
    return interval ? QJsonArray{interval->low, interval->high} : QJsonValue();
}

std::string toText(const QJsonValue& value, const std::string& otherwise) {
    return value.isString() || value.isDouble() || value.isBool() ? value.toVariant().toString().toStdString()
                                                                  : otherwise;
}

std::optional<double> toNumber(const QJsonValue& value) {
    return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
}

std::optional<Interval> toInterval(const QJsonValue& value) {
    const Interval interval{value[0].toDouble(NAN), value[1].toDouble(NAN)};
    return interval.size() > 0 && std::isfinite(interval.size()) ? std::optional(interval) : std::nullopt;
}

QJsonArray from(const std::vector<Annotation>& annotations) {
    QJsonArray list;
    for (const Annotation& annotation : annotations)
        list.append(QJsonObject{{"first_sample", qint64(annotation.firstSample)},
                                {"sample_count", qint64(annotation.sampleCount)},
                                {"low_hz", from(annotation.lowHz)},
                                {"high_hz", from(annotation.highHz)},
                                {"label", from(annotation.label)},
                                {"comment", from(annotation.comment)}});
    return list;
}

std::vector<Annotation> toAnnotations(const QJsonValue& value) {
    std::vector<Annotation> annotations;
    for (const QJsonValue item : value.toArray())
        annotations.push_back({item["first_sample"].toInteger(), item["sample_count"].toInteger(),
                               toNumber(item["low_hz"]), toNumber(item["high_hz"]), toText(item["label"]),
                               toText(item["comment"])});
    return annotations;
}

QJsonObject from(const AnalysisSettings& settings) {
    QJsonObject object;
    for (const Setting& entry : settingsTable())
        object[QString::fromStdString(entry.name)] = from(entry.get(settings));
    return object;
}

AnalysisSettings toAnalysisSettings(const QJsonValue& value) {
    AnalysisSettings settings = Settings().analysis;
    for (const Setting& entry : settingsTable())
        entry.set(settings, toText(value[QString::fromStdString(entry.name)], entry.get(settings)));
    return settings;
}

QJsonObject from(const DisplaySettings& settings) {
    QJsonArray extraTraces;
    for (size_t pool = 0; pool < traceNames.size(); ++pool)
        if (settings.extraTraces[pool])
            extraTraces.append(traceNames[pool]);
    return {{"log_frequency", settings.logFrequency},        {"color_map", from(settings.colorMap)},
            {"color_range_db", from(settings.colorRangeDb)}, {"extra_traces", extraTraces},
            {"persistence", settings.persistence},           {"difference", settings.difference},
            {"annotations", settings.annotations},           {"harmonics", settings.harmonics},
            {"sideband_hz", from(settings.sidebandHz)}};
}

DisplaySettings toDisplaySettings(const QJsonValue& value) {
    DisplaySettings settings{.logFrequency = value["log_frequency"].toBool(),
                             .colorMap = toText(value["color_map"], DisplaySettings().colorMap),
                             .colorRangeDb = toInterval(value["color_range_db"]),
                             .persistence = value["persistence"].toBool(),
                             .difference = value["difference"].toBool(),
                             .annotations = value["annotations"].toBool(true),
                             .harmonics = value["harmonics"].toBool(),
                             .sidebandHz = toNumber(value["sideband_hz"])};
    for (size_t pool = 0; pool < traceNames.size(); ++pool)
        settings.extraTraces[pool] = value["extra_traces"].toArray().contains(traceNames[pool]);
    return settings;
}

QJsonObject from(const View& view) {
    return {{"time_s", from(view.seconds)},
            {"frequency_hz", from(view.frequenciesHz)},
            {"level_db", from(view.levelsDb)},
            {"amplitude", from(view.amplitudes)}};
}

View toView(const QJsonValue& value) {
    return {toInterval(value["time_s"]), toInterval(value["frequency_hz"]), toInterval(value["level_db"]),
            toInterval(value["amplitude"])};
}

QJsonObject from(const Trace& trace) {
    const QByteArray levels(reinterpret_cast<const char*>(trace.levelsDb.data()),
                            qsizetype(trace.levelsDb.size() * sizeof(float)));
    return {{"name", from(trace.name)},
            {"level_reference", from(trace.reference)},
            {"center_hz", trace.axis.centerHz},
            {"center_bin", qint64(trace.axis.centerBin)},
            {"step_hz", trace.axis.stepHz},
            {"bins", qint64(trace.axis.bins)},
            {"has_rate", trace.hasRate ? QJsonValue(*trace.hasRate) : QJsonValue()},
            {"levels_db", QString::fromLatin1(levels.toBase64())}};
}

Trace toTrace(const QJsonValue& value) {
    Trace trace{toText(value["name"]), toText(value["level_reference"]),
                FrequencyAxis{value["center_hz"].toDouble(), value["center_bin"].toInteger(),
                              value["step_hz"].toDouble(), value["bins"].toInteger()}};
    if (value["has_rate"].isBool())
        trace.hasRate = value["has_rate"].toBool();
    const QByteArray levels = QByteArray::fromBase64(value["levels_db"].toString().toLatin1());
    trace.levelsDb.resize(size_t(levels.size()) / sizeof(float));
    if (trace.axis.bins < 1 || trace.axis.stepHz <= 0 || std::ssize(trace.levelsDb) != trace.axis.bins)
        throw Error(ErrorKind::Usage, "Its reference trace is damaged.");
    std::memcpy(trace.levelsDb.data(), levels.data(), trace.levelsDb.size() * sizeof(float));
    return trace;
}

} // namespace sidelobe::json
