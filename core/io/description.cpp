#include "core/io/description.h"

#include "core/base/text.h"
#include "core/io/support/iq.h"
#include "core/io/time/clock.h"
#include "core/signal/slices.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr int version = 1;

void setKnown(QJsonObject& object, const char* key, std::optional<double> number) {
    if (number)
        object[key] = *number;
}

void setKnown(QJsonObject& object, const char* key, const std::string& text) {
    if (!text.empty())
        object[key] = QString::fromStdString(text);
}

int64_t countFrom(const QJsonValue& value) {
    return std::clamp<int64_t>(value.toInteger(), 0, int64_t(1) << 60);
}

QJsonObject columnJson(const SignalColumn& column) {
    QJsonObject json;
    setKnown(json, "name", column.name);
    setKnown(json, "unit", column.unit);
    setKnown(json, "full_scale", column.fullScale);
    setKnown(json, "clip_level", column.clipLevel);
    if (column.complex)
        json["iq"] = true;
    if (column.unscaled)
        json["unscaled"] = true;
    if (const auto& start = column.start)
        json["start"] = QJsonObject{
            {"whole_s", qint64(start->wholeSeconds)}, {"s", start->seconds}, {"dated", start->dated}};
    QJsonArray overloads;
    for (const SampleRange& range : column.overloads)
        overloads.append(QJsonObject{{"first", qint64(range.first)}, {"end", qint64(range.end)}});
    if (!overloads.isEmpty())
        json["overloads"] = overloads;
    return json;
}

SignalColumn columnFrom(const QJsonValue& json) {
    const auto levelFrom = [&](const char* key) {
        return json[key].toDouble() > 0 ? numberFrom(json[key]) : std::nullopt;
    };
    SignalColumn column{.name = json["name"].toString().toStdString(),
                        .unit = json["unit"].toString().toStdString(),
                        .complex = json["iq"].toBool(),
                        .fullScale = levelFrom("full_scale"),
                        .clipLevel = levelFrom("clip_level"),
                        .unscaled = json["unscaled"].toBool()};
    if (const QJsonValue start = json["start"]; start.isObject())
        column.start =
            later(StartTime{.wholeSeconds = start["whole_s"].toInteger(), .dated = start["dated"].toBool()},
                  start["s"].toDouble());
    for (const auto& entry : json["overloads"].toArray()) {
        const QJsonObject range = entry.toObject();
        addRange(column.overloads, {countFrom(range["first"]), countFrom(range["end"])});
    }
    return column;
}

void applyColumn(const SignalColumn& column, int64_t firstSample, Channel& channel) {
    channel.name = column.name;
    channel.unit = column.unit;
    // Numbers without a meaning of their own take the format's full scale.
    if (column.fullScale || !column.unit.empty())
        channel.fullScale = column.fullScale;
    channel.clipLevel = column.clipLevel ? column.clipLevel : channel.clipLevel;
    channel.unscaled = column.unscaled;
    channel.overloads = rangesWithin(column.overloads, {firstSample, firstSample + channel.sampleCount()});
    if (column.start)
        channel.start = later(column.start, double(firstSample) / channel.rateOrOne());
}

} // namespace

std::optional<double> numberFrom(const QJsonValue& value) {
    if (value.isString())
        return parseNumber(value.toString().toStdString());
    return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
}

QJsonObject objectFrom(const std::string& json) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(json)).object();
}

std::string textOf(const QJsonObject& object) {
    return object.isEmpty() ? "" : QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString();
}

QJsonObject annotationJson(const Annotation& annotation) {
    QJsonObject json = objectFrom(annotation.otherMetadata);
    json["core:sample_start"] = qint64(annotation.firstSample);
    json["core:sample_count"] = qint64(annotation.sampleCount);
    // The specification wants both edges or neither.
    if (annotation.lowHz && annotation.highHz) {
        setKnown(json, "core:freq_lower_edge", annotation.lowHz);
        setKnown(json, "core:freq_upper_edge", annotation.highHz);
    }
    setKnown(json, "core:label", annotation.label);
    setKnown(json, "core:comment", annotation.comment);
    return json;
}

Annotation annotationFrom(QJsonObject object) {
    object.remove("core:sample_start");
    object.remove("core:sample_count");
    Annotation annotation{.lowHz = numberFrom(object.take("core:freq_lower_edge")),
                          .highHz = numberFrom(object.take("core:freq_upper_edge")),
                          .label = object.take("core:label").toString().toStdString(),
                          .comment = object.take("core:comment").toString().toStdString()};
    annotation.otherMetadata = textOf(object);
    return annotation;
}

QJsonObject describe(const SignalHeader& header) {
    QJsonArray channels;
    for (const SignalColumn& column : header.channels)
        channels.append(columnJson(column));
    QJsonObject json{{"version", version}, {"channels", channels}};
    setKnown(json, "sample_rate", header.rateHz);
    setKnown(json, "center_frequency", header.centerHz);
    QJsonArray annotations;
    for (const Annotation& annotation : header.annotations)
        annotations.append(annotationJson(annotation));
    if (!annotations.isEmpty())
        json["annotations"] = annotations;
    if (!header.otherMetadata.empty())
        json["sigmf"] = objectFrom(header.otherMetadata);
    return json;
}

bool needDescription(std::span<const SignalColumn> channels) {
    return std::ranges::any_of(channels, [&](const SignalColumn& column) {
        const bool named =
            channels.size() > 1 && column.name != fmt::format("Channel {}", &column - channels.data());
        return named || !column.unit.empty() || column.start || column.unscaled ||
               !column.overloads.empty() || column.fullScale.value_or(1) != 1;
    });
}

std::vector<SignalColumn> columnsOf(const QJsonObject& description) {
    std::vector<SignalColumn> columns;
    if (description["version"].toInt() == version)
        for (const auto& entry : description["channels"].toArray())
            columns.push_back(columnFrom(entry));
    return columns;
}

bool applyDescription(Input& input, const QJsonObject& description, Recording& recording,
                      int64_t firstSample) {
    const std::vector<SignalColumn> columns = columnsOf(description);
    std::vector<Channel>& stored = recording.channels;
    const bool storedAsIq = !stored.empty() && stored[0].source.complex;
    const auto pairs = storedAsIq ? 0 : std::ranges::count(columns, true, &SignalColumn::complex);
    const std::optional<double> rateHz = numberFrom(description["sample_rate"]);
    // Another program may have changed the file, and kept what it does not know.
    if (stored.empty() || std::ssize(columns) + pairs != std::ssize(stored) ||
        (rateHz && !(std::abs(stored[0].rateOrOne() / *rateHz - 1) <= 2 * mostRateRounding))) {
        recording.warnings.emplace_back(
            "The file's description from Sidelobe does not fit its channels, or is "
            "of a later version, and was ignored.");
        return false;
    }
    const std::optional<double> centerHz = numberFrom(description["center_frequency"]);
    std::vector<Channel> channels;
    auto next = stored.begin();
    for (const SignalColumn& column : columns) {
        Channel& channel = channels.emplace_back(std::move(*next++));
        channel.rateHz = rateHz ? rateHz : channel.rateHz;
        applyColumn(column, firstSample, channel);
        if (column.complex && !storedAsIq && input.options.iq == false) {
            Channel quadrature = channel;
            quadrature.source = next++->source;
            quadrature.name += " Q";
            channel.name += " I";
            channels.push_back(std::move(quadrature));
            continue;
        }
        if (column.complex && !storedAsIq)
            channel.source = complexSource(input, channel.source, next++->source);
        channel.centerHz = centerHz ? centerHz : channel.centerHz;
    }
    stored = std::move(channels);

    std::vector<Annotation> annotations;
    for (const auto& entry : description["annotations"].toArray()) {
        const QJsonObject object = entry.toObject();
        Annotation& annotation = annotations.emplace_back(annotationFrom(object));
        annotation.firstSample = countFrom(object["core:sample_start"]);
        annotation.sampleCount = countFrom(object["core:sample_count"]);
    }
    recording.annotations =
        annotationsWithin(annotations, {firstSample, firstSample + stored[0].sampleCount()});
    recording.otherMetadata = textOf(description["sigmf"].toObject());
    return true;
}

} // namespace sidelobe::io
