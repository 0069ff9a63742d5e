#include "core/io/description.h"

#include "core/base/text.h"
#include "core/io/support/iq.h"
#include "core/io/time/clock.h"
#include "core/signal/slices.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr int version = 1;

void setKnown(Json& object, const char* key, std::optional<double> number) {
    if (number)
        object.set(key, numberJson(*number));
}

void setKnown(Json& object, const char* key, const std::string& text) {
    if (!text.empty())
        object.set(key, text);
}

int64_t countFrom(const Json& value) {
    return std::clamp<int64_t>(value.integerOr(0), 0, int64_t(1) << 60);
}

Json columnJson(const SignalColumn& column) {
    Json json = Json::object();
    setKnown(json, "name", column.name);
    setKnown(json, "unit", column.unit);
    setKnown(json, "full_scale", column.fullScale);
    setKnown(json, "clip_level", column.clipLevel);
    if (column.complex)
        json.set("iq", true);
    if (column.unscaled)
        json.set("unscaled", true);
    if (const auto& start = column.start)
        json.set("start", Json::object({{"whole_s", start->wholeSeconds},
                                        {"s", numberJson(start->seconds)},
                                        {"dated", start->dated}}));
    Json overloads = Json::array();
    for (const SampleRange& range : column.overloads)
        overloads.push(Json::object({{"first", range.first}, {"end", range.end}}));
    if (overloads.size() > 0)
        json.set("overloads", std::move(overloads));
    return json;
}

SignalColumn columnFrom(const Json& json) {
    const auto levelFrom = [&](const char* key) {
        return json[key].numberOr(0) > 0 ? numberFrom(json[key]) : std::nullopt;
    };
    SignalColumn column{.name = json["name"].textOr(),
                        .unit = json["unit"].textOr(),
                        .complex = json["iq"].booleanOr(false),
                        .fullScale = levelFrom("full_scale"),
                        .clipLevel = levelFrom("clip_level"),
                        .unscaled = json["unscaled"].booleanOr(false)};
    if (const Json start = json["start"]; start.isObject())
        column.start = later(StartTime{.wholeSeconds = start["whole_s"].integerOr(0),
                                       .dated = start["dated"].booleanOr(false)},
                             start["s"].numberOr(0));
    for (const Json& range : json["overloads"].itemsOrNone())
        addRange(column.overloads, {countFrom(range["first"]), countFrom(range["end"])});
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

std::optional<double> numberFrom(const Json& value) {
    if (value.isText())
        return parseNumber(value.text());
    return value.isNumber() ? std::optional(value.number()) : std::nullopt;
}

Json numberJson(double value) {
    return value == std::trunc(value) && std::abs(value) < 0x1p53 ? Json(int64_t(value)) : Json(value);
}

Json objectFrom(const std::string& json) {
    try {
        return json.empty() ? Json::object() : objectIn(Json::parse(json));
    } catch (const JsonError&) {
        return Json::object();
    }
}

Json objectIn(const Json& value) {
    return value.isObject() ? value : Json::object();
}

std::string textOf(const Json& object) {
    return object.isObject() && object.size() > 0 ? object.dumpLine() : "";
}

Json annotationJson(const Annotation& annotation) {
    Json json = objectFrom(annotation.otherMetadata);
    json.set("core:sample_start", annotation.firstSample);
    json.set("core:sample_count", annotation.sampleCount);
    // The specification wants both edges or neither.
    if (annotation.lowHz && annotation.highHz) {
        setKnown(json, "core:freq_lower_edge", annotation.lowHz);
        setKnown(json, "core:freq_upper_edge", annotation.highHz);
    }
    setKnown(json, "core:label", annotation.label);
    setKnown(json, "core:comment", annotation.comment);
    return json;
}

Annotation annotationFrom(Json object) {
    object.take("core:sample_start");
    object.take("core:sample_count");
    Annotation annotation{.lowHz = numberFrom(object.take("core:freq_lower_edge")),
                          .highHz = numberFrom(object.take("core:freq_upper_edge")),
                          .label = object.take("core:label").textOr(),
                          .comment = object.take("core:comment").textOr()};
    annotation.otherMetadata = textOf(object);
    return annotation;
}

Json describe(const SignalHeader& header) {
    Json channels = Json::array();
    for (const SignalColumn& column : header.channels)
        channels.push(columnJson(column));
    Json json = Json::object({{"version", version}, {"channels", channels}});
    setKnown(json, "sample_rate", header.rateHz);
    setKnown(json, "center_frequency", header.centerHz);
    Json annotations = Json::array();
    for (const Annotation& annotation : header.annotations)
        annotations.push(annotationJson(annotation));
    if (annotations.size() > 0)
        json.set("annotations", std::move(annotations));
    if (!header.otherMetadata.empty())
        json.set("sigmf", objectFrom(header.otherMetadata));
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

std::vector<SignalColumn> columnsOf(const Json& description) {
    std::vector<SignalColumn> columns;
    if (description["version"] == version)
        for (const Json& entry : description["channels"].itemsOrNone())
            columns.push_back(columnFrom(entry));
    return columns;
}

bool applyDescription(Input& input, const Json& description, Recording& recording, int64_t firstSample) {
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
    for (const Json& object : description["annotations"].itemsOrNone()) {
        Annotation& annotation = annotations.emplace_back(annotationFrom(object));
        annotation.firstSample = countFrom(object["core:sample_start"]);
        annotation.sampleCount = countFrom(object["core:sample_count"]);
    }
    recording.annotations =
        annotationsWithin(annotations, {firstSample, firstSample + stored[0].sampleCount()});
    recording.otherMetadata = textOf(description["sigmf"]);
    return true;
}

} // namespace sidelobe::io
