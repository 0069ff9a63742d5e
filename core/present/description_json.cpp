#include "core/present/description_json.h"

#include "core/analyses/analysis.h"

namespace sidelobe {
namespace {

Json annotationsJson(const Recording& recording) {
    Json list = Json::array();
    for (const Annotation& annotation : recording.annotations)
        list.push(Json::object({{"first_sample", annotation.firstSample},
                                {"samples", annotation.sampleCount},
                                {"low_hz", annotation.lowHz},
                                {"high_hz", annotation.highHz},
                                {"label", annotation.label},
                                {"comment", annotation.comment}}));
    return list;
}

Json scalarsJson(const Recording& recording) {
    Json list = Json::array();
    for (const Scalar& scalar : recording.scalars)
        list.push(Json::object({{"name", scalar.name},
                                {"value", scalar.number ? Json(*scalar.number) : Json(scalar.text)},
                                {"unit", Json::textOrNull(scalar.unit)}}));
    return list;
}

Json parametersJson(const ParameterList& parameters) {
    Json list = Json::array();
    for (const Parameter& parameter : parameters)
        list.push(Json::object({{"name", parameter.name},
                                {"label", parameter.label},
                                {"help", parameter.help},
                                {"value", Json::textOrNull(parameter.valueName)},
                                {"choices", parameter.choices},
                                {"default", Json::textOrNull(parameter.initial)},
                                {"required", parameter.required}}));
    return list;
}

} // namespace

std::optional<double> lengthInSeconds(const Channel& channel) {
    return channel.rateHz ? std::optional(double(channel.sampleCount()) / *channel.rateHz) : std::nullopt;
}

Json channelJson(size_t index, const Channel& channel) {
    return Json::object({{"index", int64_t(index)},
                         {"name", channel.name},
                         {"unit", Json::textOrNull(channel.unit)},
                         {"complex", channel.source.complex},
                         {"frames", channel.sampleCount()},
                         {"sample_rate", channel.rateHz},
                         {"center_frequency", channel.centerHz},
                         {"start_time_s", channel.start ? Json(channel.start->total()) : Json()},
                         {"duration", lengthInSeconds(channel)},
                         {"full_scale", channel.fullScale}});
}

Json recordingJson(const Recording& recording, const std::vector<Json>& channels) {
    return Json::object({{"file", toUtf8(recording.path)},
                         {"format", recording.format},
                         {"channels", channels},
                         {"annotations", annotationsJson(recording)},
                         {"scalars", scalarsJson(recording)},
                         {"notes", recording.notes}});
}

Json analysesJson() {
    Json list = Json::array();
    for (const Analysis& analysis : analysisTable())
        list.push(Json::object({{"name", analysis.name},
                                {"title", analysis.title},
                                {"summary", analysis.summary},
                                {"inputs", parametersJson(analysis.inputs)},
                                {"parameters", parametersJson(analysis.parameters)}}));
    return Json::object({{"analyses", list}});
}

} // namespace sidelobe
