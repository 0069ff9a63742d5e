#include "core/analyses/origin.h"

#include "core/base/version.h"
#include "core/io/export/shown_path.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe {

namespace {

std::string exact(double number) {
    return fmt::format("{}", number);
}

} // namespace

Properties propertiesOf(const Origin& origin, const Resolution& resolution, const JobReport& report,
                        bool decibels) {
    const Channel& channel = origin.channel;
    Properties properties{{"program", fmt::format("Sidelobe {}", version())},
                          {"file", shownPath(origin.file)},
                          {"channel", channel.name},
                          {"sample_rate", channel.rateHz ? exact(*channel.rateHz) : "unknown"},
                          {"center_frequency", exact(resolution.axis.centerHz)},
                          {"start", exact(double(origin.range.first) / channel.rateOrOne())},
                          {"end", exact(double(origin.range.end) / channel.rateOrOne())},
                          {"size", std::to_string(resolution.size)},
                          {"rbw", exact(resolution.rbwHz)}};
    for (const char* name : {"window", "overlap", "detrend", "scale", "precision"})
        properties.emplace_back(name, setting(name).get(origin.settings));
    properties.emplace_back("unit", levelUnit(channel, origin.settings.scale, decibels));
    if (channel.reference)
        properties.emplace_back("db_reference_rms", exact(channel.reference->rms));
    properties.emplace_back("backend", report.backend);
    for (const std::string& warning : report.warnings)
        properties.emplace_back("warning", warning);
    return properties;
}

Json originJson(const Origin& origin, const std::optional<Resolution>& resolution, bool decibels) {
    const Channel& channel = origin.channel;
    Json json = Json::object({{"file", toUtf8(origin.file)},
                              {"channel", channel.name},
                              {"sample_rate", channel.rateHz},
                              {"center_frequency", channel.centerHz},
                              {"start", double(origin.range.first) / channel.rateOrOne()},
                              {"end", double(origin.range.end) / channel.rateOrOne()}});
    if (!resolution)
        return json;
    json.update(Json::object({{"size", resolution->size},
                              {"hop", resolution->hop},
                              {"overlap", origin.settings.overlap},
                              {"bins", resolution->axis.bins},
                              {"rbw", resolution->rbwHz}}));
    for (const char* name : {"window", "detrend", "scale", "precision"})
        json.set(name, setting(name).get(origin.settings));
    json.set("level_unit", levelUnit(channel, origin.settings.scale, decibels));
    return json;
}

std::string spanText(const Origin& origin) {
    const auto timeOf = [&](int64_t sample) {
        return quantityText(double(sample) / origin.channel.rateOrOne(), timeUnit(origin.channel), 6);
    };
    return fmt::format("{} to {}", timeOf(origin.range.first), timeOf(origin.range.end));
}

} // namespace sidelobe
