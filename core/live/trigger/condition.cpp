#include "core/live/trigger/condition.h"

#include "core/analyses/analysis.h"
#include "core/base/si.h"
#include "core/base/text.h"
#include "core/base/unit_factor.h"
#include "core/io/calibration.h"
#include "core/io/channel_list.h"
#include "core/io/export/output_path.h"
#include "core/live/output/recording_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sidelobe {
namespace {

struct TypedLevel {
    double value = 0;                     ///< linear
    std::optional<std::string> reference; ///< for decibels; empty for the channel's own
    std::string unit;
};

TypedLevel parseThreshold(const std::string& text) {
    if (const size_t at = lowerCase(text).find("db"); at != std::string::npos) {
        const std::string reference(trimmed(std::string_view(text).substr(at)));
        if (const auto decibels = parseNumber(trimmed(std::string_view(text).substr(0, at))))
            return {std::pow(10, *decibels / 20), reference.size() > 2 ? reference : ""};
    } else if (const auto number = parseNumber(text); number > 0) {
        return {*number};
    } else if (const auto known = parseLevel(text)) {
        return {known->rms, std::nullopt, known->unit};
    }
    throw Error(ErrorKind::Usage,
                fmt::format("--trigger-level must be a value above 0, such as 0.5 or 2g, or "
                            "decibels such as -20dBFS, not \"{}\".",
                            text));
}

double levelIn(Channel channel, const std::string& text, bool isPeak) {
    const TypedLevel level = parseThreshold(text);
    if (level.reference) {
        calibrate(channel, {.reference = *level.reference});
        // 0 dBFS is the RMS value of a sine whose peak is the full scale.
        const bool ofSine = channel.reference && channel.reference->name == "dBFS" && !channel.source.complex;
        return level.value * (channel.reference ? channel.reference->rms : 1) *
               (ofSine && isPeak ? std::numbers::sqrt2 : 1);
    }
    const std::optional<double> factor = level.unit.empty() ? 1 : unitFactor(level.unit, channel.unit);
    if (!factor)
        throw Error(ErrorKind::Usage,
                    fmt::format("--trigger-level is in {}, and \"{}\" is not. Give its --sensitivity, or its "
                                "--gain and --unit.",
                                level.unit, channel.name));
    return level.value * *factor;
}

Threshold thresholdOf(const Recording& recording, size_t index, const TriggerSettings& settings,
                      bool isDevice) {
    const Channel& channel = recording.channels[index];
    Threshold threshold{index, levelIn(channel, settings.level, !settings.bandHz)};
    if (!channel.fullScale || !(channel.clipLevel || isDevice))
        return threshold;
    const double full = *channel.fullScale;
    // Such as a level in counts, where the samples are fractions of the full scale.
    if (channel.clipLevel && threshold.level > 2 * full * std::sqrt(channel.source.parts()))
        throw Error(
            ErrorKind::Usage,
            fmt::format("--trigger-level would never be reached, since the full scale of \"{}\" is {}.",
                        channel.name, trimmed(quantityText(full, channel.unit))));
    // A device's floats were integers, most often of 16 bits.
    threshold.rail = {channel.clipLevel.value_or(full * 32767 / 32768) * (1 - 1e-9), full * (1 + 1e-9)};
    return threshold;
}

std::optional<Interval> bandFrom(const Given& given) {
    const std::optional<std::string> text = given.text("trigger-band");
    if (!text)
        return std::nullopt;
    const size_t colon = text->find_first_of(":,");
    const auto low = parseNumber(text->substr(0, colon));
    const auto high = colon == std::string::npos ? std::nullopt : parseNumber(text->substr(colon + 1));
    if (!low || !high || *high <= *low)
        throw given.refusal("trigger-band", "two rising frequencies, such as 900:1.1k");
    return Interval{*low, *high};
}

double secondsFrom(const Given& given, const std::string& name) {
    const double seconds = given.number(name).value_or(1);
    if (seconds < 0 || seconds > 1e6)
        throw given.refusal(name, "from 0 to a million seconds");
    return seconds;
}

void refuseWithout(const Given& given, std::initializer_list<const char*> names, const std::string& needed) {
    for (const char* name : names)
        if (given.has(name))
            throw Error(ErrorKind::Usage, fmt::format("--{} applies only with {}.", name, needed));
}

} // namespace

ParameterList triggerParameters() {
    return {
        {"trigger-level", "LEVEL",
         "Keep only the events in which a sample reaches this, as in 0.5, 2g or -20dBFS"},
        {"trigger-band", "LO:HI", "Hold the RMS value in this band to the level, in place of the samples"},
        {"with-offset", "", "Hold the samples to the level as they are, with their offset"},
        {"every", "S", "The length of the blocks that are held to limits; they overlap by half (default 1)"},
        {"before", "S", "Seconds to keep before a trigger (default 1)"},
        {"after", "S", "Seconds to keep after it (default 1)"},
        {"events", "FILE", "Name the events after this file, in place of the output"}};
}

std::optional<TriggerSettings> triggerSettingsFrom(const Given& given, Plan plan, const Path& output) {
    const bool onLevel = given.has("trigger-level");
    const bool onLimits = given.has("limits") || (given.has("workspace") && !onLevel);
    if (onLevel && onLimits)
        throw Error(ErrorKind::Usage, "Give either --trigger-level or --limits, not both.");
    if (!onLevel)
        refuseWithout(given, {"trigger-band", "with-offset"}, "--trigger-level");
    if (!onLimits)
        refuseWithout(given, {"every", "allow"}, "--limits or --workspace");
    if (given.has("trigger-band"))
        refuseWithout(given, {"with-offset"}, "a level that has no band");
    if (!onLevel && !onLimits) {
        refuseWithout(given, {"gain"}, "a trigger, whose level it calibrates. A radio's gain is --rf-gain");
        refuseWithout(
            given,
            {"before", "after", "events", "channel", "unit", "sensitivity", "db-reference", "calibrate"},
            "a trigger: --trigger-level, --limits or --workspace");
        return std::nullopt;
    }
    // The other options tell of the source, or of the workspace's own file.
    std::erase_if(plan.options, [](const auto& option) {
        return std::ranges::count(calibrationOptions, option.first) == 0;
    });
    const auto hasLimits = [](const Request& request) {
        return !request.limits.empty() || !analysisNamed(request.name).limits.empty();
    };
    std::erase_if(plan.workspace.settings.measurements, std::not_fn(hasLimits));
    if (onLimits && plan.workspace.settings.measurements.empty())
        throw Error(ErrorKind::Usage, "That file holds no limit, so the trigger would never fire.");
    checkPlan(plan);
    TriggerSettings settings{.plan = std::move(plan),
                             .level = given.text("trigger-level").value_or(""),
                             .bandHz = bandFrom(given),
                             .withOffset = given.has("with-offset"),
                             .blockSeconds = given.positive("every").value_or(1),
                             .beforeSeconds = secondsFrom(given, "before"),
                             .afterSeconds = secondsFrom(given, "after"),
                             .events = given.has("events") ? pathFromUtf8(*given.text("events")) : output};
    if (onLevel)
        parseThreshold(settings.level);
    requireExtension(settings.events, recordingExtensions());
    return settings;
}

std::unique_ptr<Detector> detectorFor(const TriggerSettings& settings, const Recording& recording,
                                      bool isDevice, Backends backends) {
    if (settings.level.empty())
        return limitDetector(recording, settings.plan, settings.blockSeconds, backends);
    std::vector<Threshold> thresholds;
    for (const size_t index :
         findChannels(recording.channels, settings.plan.channels, settings.events).indices)
        thresholds.push_back(thresholdOf(recording, index, settings, isDevice));
    if (settings.bandHz)
        return bandDetector(recording, std::move(thresholds), *settings.bandHz, backends.subject);
    return levelDetector(recording, std::move(thresholds), settings.withOffset);
}

} // namespace sidelobe
