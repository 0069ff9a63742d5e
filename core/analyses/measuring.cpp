#include "core/analyses/measuring.h"

#include "core/base/round_step.h"
#include "core/dsp/prediction/bridge.h"
#include "core/spectra/decibels.h"
#include "core/spectra/gaps.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sidelobe {
namespace {

bool allows(const Given& given, DoubtKind kind) {
    return std::ranges::count(parseDoubts(given.text("allow").value_or("")), kind) > 0;
}

} // namespace

Measuring::Measuring(const Call& call, size_t index, const Channel& taken, SampleRange selected)
    : backend(call.backend), control(call.control), given(call.given),
      seeksDoubts(call.seeksDoubts()), result{.name = call.analysis.name,
                                              .title = call.analysis.title,
                                              .origin = {call.scope.fileOf(index), taken, selected},
                                              .channel = index,
                                              .channelName = taken.name,
                                              .subject = channelText(taken)} {
    if (selected.count() <= 0)
        throw noAnswer("has no samples in the selection.");
    if (!taken.rateHz)
        warn("The sample rate is unknown, so time is in samples and frequency in cycles per sample. Give it "
             "with --rate.");
    if (std::ranges::any_of(channel().overloads, [&](SampleRange overload) {
            return overload.first < selected.end && overload.end > selected.first;
        }))
        doubt(DoubtKind::Clipped,
              fmt::format("The instrument reported an overload in channel \"{}\", so its greatest values are "
                          "not known.",
                          channel().name));
}

void Measuring::trimMissingEnds() {
    const SampleRange selected = std::exchange(result.origin.range, withoutMissingEnds(channel(), range()));
    if (range() != selected)
        warn(fmt::format(
            "Channel \"{}\" has missing, NaN or infinite samples at an end, and is taken without those {}.",
            channel().name, selected.count() - range().count()));
    checkMissing({.gaps = {{selected.first, range().first}, {range().end, selected.end}}});
}

void Measuring::takeGivenFrames() {
    result.origin.settings = settingsFrom(given);
    if (range().count() <= frameSizeFor(result.origin.settings, rateHz()))
        trimMissingEnds();
}

bool Measuring::needsEnds() const {
    return seeksDoubts && !allows(given, DoubtKind::Missing) &&
           std::ranges::count(result.doubts, DoubtKind::Missing, &Doubt::kind) == 0;
}

void Measuring::adopt(const Result& other) {
    result.report.add(other.report);
    for (const Doubt& own : other.doubts)
        doubt(own.kind, own.reason);
}

void Measuring::doubt(DoubtKind kind, const std::string& reason, std::vector<std::string> keys) {
    warn(reason);
    if (std::ranges::count(result.doubts, reason, &Doubt::reason) == 0)
        result.doubts.push_back({kind, reason, std::move(keys), allows(given, kind)});
}

void Measuring::note(const std::string& remark) {
    if (std::ranges::count(result.notes, remark) == 0)
        result.notes.push_back(remark);
}

void Measuring::checkMissing(const Missing& missing) {
    // Predictions from so few samples are guesses.
    constexpr int64_t leastSamplesPerHole = 4;
    if (std::ranges::any_of(missing.gaps, [](SampleRange gap) { return gap.count() > longestHole; }))
        doubt(DoubtKind::Missing,
              fmt::format("Channel \"{}\" has a gap in the selection, and what happened there is not known.",
                          channel().name));
    else if (missing.holeSamples * leastSamplesPerHole > range().count())
        doubt(DoubtKind::Missing,
              fmt::format("Channel \"{}\" misses too many of its samples to bridge them.", channel().name));
}

Result Measuring::finish() && {
    if (!channel().unscaled)
        return std::move(result);
    std::vector<std::string> keys;
    const auto take = [&](const std::string& prefix, const Quantity& quantity) {
        if (quantity.unit != frequencyUnit(channel()) && quantity.unit != timeUnit(channel()))
            keys.push_back(prefix + quantity.key);
    };
    for (const Reading& reading : result.readings)
        take("", reading.quantity);
    for (const ResultTable& table : result.tables)
        for (const Quantity& column : table.columns)
            take(table.key + ".", column);
    doubt(DoubtKind::Unit,
          fmt::format("The file has a scale for channel \"{}\" that is not applied. Give its gain and unit.",
                      channel().name),
          keys);
    return std::move(result);
}

Interval Measuring::wholeBand() const {
    return {complex() ? centerHz() - rateHz() / 2 : centerHz(), centerHz() + rateHz() / 2};
}

Interval Measuring::band(std::optional<Interval> otherwise) {
    const Interval ends = otherwise.value_or(wholeBand());
    const Interval wanted{given.number("from").value_or(ends.low), given.number("to").value_or(ends.high)};
    if (wanted.size() <= 0 && given.has("to"))
        throw given.refusal("to", "above " + frequencyText(wanted.low));
    if (wanted.size() <= 0 && given.has("from"))
        throw given.refusal("from", "below " + frequencyText(wanted.high));
    return within(wanted);
}

Interval Measuring::within(Interval bandHz) {
    const Interval whole = wholeBand();
    const Interval cut{std::max(bandHz.low, whole.low), std::min(bandHz.high, whole.high)};
    if (!(cut.size() > 0))
        throw Error(ErrorKind::Usage,
                    fmt::format("The band {} lies outside channel \"{}\", which holds {}.{}",
                                bandText(bandHz), channel().name, bandText(whole),
                                channel().rateHz ? "" : " Give the sample rate with --rate."));
    // A rate that was read from a column of times is a little off.
    if (cut.size() < bandHz.size() * (1 - 1e-6))
        doubt(DoubtKind::Band, fmt::format("Channel \"{}\" holds only {} of the band {}.", channel().name,
                                           bandText(cut), bandText(bandHz)));
    return cut;
}

void Measuring::requireUnshifted() const {
    if (!complex() && centerHz() != 0)
        throw Error(ErrorKind::Usage,
                    fmt::format("The analysis {} is not for a band that was shifted down, as "
                                "channel \"{}\" is. Use the channel that it came from.",
                                result.name, channel().name));
}

void Measuring::requireRealWithRate() const {
    requireUnshifted();
    if (complex())
        throw Error(ErrorKind::Usage,
                    fmt::format("The analysis {} is for real signals, and channel \"{}\" is "
                                "complex.",
                                result.name, channel().name));
    if (!channel().rateHz)
        throw noAnswer("has no sample rate, which this analysis needs. Give it with --rate.");
}

Error Measuring::noAnswer(const std::string& cause) const {
    return {ErrorKind::InputOutput,
            fmt::format("{}: channel \"{}\" {}", toUtf8(result.origin.file), channel().name, cause)};
}

std::string Measuring::frequencyText(double frequencyHz) const {
    const bool farFromZero = std::abs(frequencyHz) > rateHz();
    return quantityText(frequencyHz, frequencyUnit(channel()), farFromZero ? 9 : 5);
}

std::string Measuring::bandText(Interval bandHz) const {
    return frequencyText(bandHz.low) + " to " + frequencyText(bandHz.high);
}

void Measuring::addFullScale(const std::string& key, double power) {
    if (const std::optional<double> fullScale = channel().fullScale)
        add({key, "Against full scale", "dBFS", 0.01},
            powerDb(power) - fullScaleDecibels(*fullScale, Scale::Power, complex()));
}

Quantity Measuring::frequency(const std::string& key, const std::string& label) const {
    return {key, label, frequencyUnit(channel()), powerOfTenBelow(result.resolution->axis.stepHz / 100)};
}

Quantity Measuring::time(const std::string& key, const std::string& label) const {
    return {key, label, timeUnit(channel()), powerOfTenBelow(double(result.resolution->hop) / rateHz() / 2)};
}

Quantity Measuring::level(const std::string& key, const std::string& label, Scale scale) const {
    return levelOf(channel(), key, label, scale);
}

Quantity Measuring::decibelLevel(const std::string& key, const std::string& label) const {
    return {key, label, decibelUnit(channel(), Scale::Rms), 0.01};
}

double Measuring::decibelsOf(double power) const {
    return powerDb(power) - referenceDb(channel(), Scale::Rms);
}

Quantity levelOf(const Channel& channel, const std::string& key, const std::string& label, Scale scale) {
    return {.key = key,
            .label = label,
            .unit = levelUnit(channel, scale, false),
            .decibels = Decibels{scale, referenceDb(channel, scale), decibelUnit(channel, scale)}};
}

ParameterList bandParameters(const std::string& what, const std::string& otherwise) {
    const auto edge = [&](const char* name, const char* label, const char* end, Parameter::Suggestion part) {
        return Parameter{.name = name,
                         .valueName = "HZ",
                         .help = fmt::format("The {} end of {}{}", end, what,
                                             otherwise.empty() ? "" : " (default: " + otherwise + ")"),
                         .label = label,
                         .required = otherwise.empty(),
                         .suggestion = part};
    };
    return {edge("from", "From", "low", Parameter::Suggestion::Low),
            edge("to", "To", "high", Parameter::Suggestion::High)};
}

} // namespace sidelobe
