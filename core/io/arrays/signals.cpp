#include "core/io/arrays/signals.h"

#include "core/io/arrays/settings_index.h"
#include "core/io/support/names.h"
#include "core/io/support/sources.h"
#include "core/io/support/time_units.h"
#include "core/io/support/timed_channels.h"
#include "core/signal/block_reader.h"
#include "core/signal/text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace sidelobe::io {
namespace {

constexpr std::string_view unitKeys = "unit units unitstring yunit yunits verticalunits niunitdescription";
constexpr std::string_view timeUnitKeys = "horizontalunits xunit xunits timeunit timeunits wfxunitstring";

Label leafLabel(const Signal& signal) {
    Label label = splitLabel(signal.scope.substr(signal.scope.rfind('/') + 1));
    if (!signal.channel.unit.empty())
        label.unit = signal.channel.unit;
    return label;
}

/// Keysight's oscilloscopes and netCDF store integers with a scale beside them.
void applyScale(const SettingsIndex& settings, Signal& signal) {
    SampleSource& source = signal.channel.source;
    const Setting* slope = settings.find(signal.scope, "yinc scalefactor");
    const Setting* intercept = settings.find(signal.scope, "yorg addoffset");
    if (isFloat(source.encoding.type) || source.gain != 1 || !slope || slope->number.value_or(0) == 0)
        return;
    if (keyOf(slope->name) == "yinc" || slope->scope == signal.scope)
        setLinearScale(source, *slope->number, intercept ? intercept->number.value_or(0) : 0);
}

bool isTimeOfOthers(const Input& input, const Signal& signal, size_t index) {
    const std::string& wanted = input.options.timeColumn;
    const SampleSource& source = signal.channel.source;
    if (source.complex || source.sampleCount() < 2)
        return false;
    if (!wanted.empty())
        return lowerCase(wanted) == lowerCase(signal.channel.name) || wanted == std::to_string(index);
    if (signal.isTime)
        return true;
    const TimeName named = signal.column ? TimeName::No : namesTime(leafLabel(signal).name);
    if (named == TimeName::No && !(signal.firstColumn && isFloat(source.encoding.type)))
        return false;
    constexpr int64_t sampled = 4096;
    const int64_t count = std::min(sampled, source.sampleCount());
    const Timing timing = measureTiming(input, source, count);
    if (named == TimeName::Yes)
        return timing.rateHz && 10 * timing.backwardSteps < count;
    const bool steady = timing.rateHz && timing.backwardSteps == 0 && 10 * timing.gapCount < count &&
                        (timing.roundedTo > 0 || timing.leastStep * *timing.rateHz > 0.5);
    return steady && (named == TimeName::Maybe || count >= 8);
}

/// A double cannot hold nanoseconds since 1970, so the first stamp is taken off in integers.
SampleSource sinceFirstStamp(Input& input, const SampleSource& stamps) {
    const BlockReader reader(stamps);
    const int64_t total = stamps.sampleCount();
    ValueWriter writer(input);
    std::vector<uint64_t> block;
    std::optional<uint64_t> first;
    while (writer.count() < total) {
        block.resize(size_t(std::min<int64_t>(1 << 16, total - writer.count())));
        reader.readStored(writer.count(), std::as_writable_bytes(std::span(block)));
        first = first.value_or(block[0]);
        for (const uint64_t stamp : block)
            writer.add(double(int64_t(stamp - *first)) * stamps.gain);
    }
    const FileRange range = writer.finish();
    return interleavedSource(range.path, {NumberType::F64}, false, range.offset, total);
}

TimeColumn measureTime(Input& input, const SettingsIndex& settings, const Signal& signal,
                       Recording& recording) {
    TimeColumn time{fmt::format("\"{}\"", signal.channel.name), {}, signal.channel.source};
    double first = 0;
    BlockReader(time.seconds).readValues(0, {&first, 1});
    auto unit = secondsPerUnit(input.options.timeUnit);
    const Setting* stated = settings.find(signal.scope, timeUnitKeys);
    for (const auto& other : {secondsPerUnit(leafLabel(signal)), secondsPerUnit(stated ? stated->text : ""),
                              epochUnitSeconds(first)})
        unit = unit ? unit : other;
    const NumberType type = time.seconds.encoding.type;
    if (type == NumberType::I64 || type == NumberType::U64)
        time.seconds = sinceFirstStamp(input, time.seconds);
    else if (std::isfinite(first))
        time.seconds.zero += first / time.seconds.gain;
    if (!unit) {
        constexpr int64_t sampled = 4096;
        unit =
            assumeTimeUnit({.name = time.name,
                            .first = first,
                            .samplesPerUnit = measureTiming(input, time.seconds, sampled).rateHz.value_or(0),
                            .namedDate = keyOf(leafLabel(signal).name).starts_with("date"),
                            .doubtful = !isFloat(type),
                            .namedAxis = namesAnyAxis(leafLabel(signal).name)},
                           recording);
    }
    time.seconds.gain *= *unit;
    time.timing = measureTiming(input, time.seconds);
    // Long vectors take a while to check, so the result is kept.
    if (time.seconds.sampleCount() > 1 << 22)
        input.cache.path();
    return time;
}

/// The time of the same length in the same array, or else in the nearest group.
const Signal* timeFor(const Signal& signal, const std::vector<const Signal*>& times) {
    const Signal* best = nullptr;
    size_t bestLength = 0;
    for (const Signal* time : times) {
        const std::string reach = time->column ? time->scope : parentScope(time->scope);
        const bool covers = reach.empty() || signal.scope == reach || signal.scope.starts_with(reach + "/");
        if (covers &&
            time->channel.sampleCount() + time->lostCount ==
                signal.channel.sampleCount() + signal.lostCount &&
            (!best || reach.size() > bestLength)) {
            best = time;
            bestLength = reach.size();
        }
    }
    return best;
}

void applySettings(const SettingsIndex& settings, Signal& signal, std::set<std::string>& notes) {
    Channel& channel = signal.channel;
    if (const auto rate = settings.rate(signal.scope)) {
        const Setting* axis = settings.find(signal.scope, timeUnitKeys);
        if (axis && lowerCase(axis->text) == "hz") {
            notes.insert("Some channels run over frequency, not time, so they have no rate.");
        } else {
            channel.rateHz =
                rate->hz / (axis && rate->bareInterval ? secondsPerUnit(axis->text).value_or(1) : 1);
            notes.insert(fmt::format("The file's rate is from \"{}\".", rate->setting->name));
        }
    }
    const Setting* center =
        settings.find(signal.scope, "centerfreq centerfrequency centrefreq centrefrequency "
                                    "centerfrequencyhz centerhz inputcenter fc");
    if (center && center->number && channel.source.complex) {
        channel.centerHz = center->number;
        notes.insert(fmt::format("The file's centre frequency is from \"{}\".", center->name));
    }
}

/// A stated rate is exact where stamps are rounded, and needs no unit to be guessed.
void applyStamps(Input& input, const TimeColumn& time, const std::vector<Channel*>& channels,
                 Recording& recording) {
    const auto stated = channels[0]->rateHz;
    const bool agrees = stated && time.timing.rateHz && std::abs(*time.timing.rateHz / *stated - 1) < 1e-3;
    const bool chosen = !input.options.timeColumn.empty() || input.options.resample;
    if (stated && !agrees && !chosen) {
        recording.warnings.push_back(
            fmt::format("The file states a rate of {:.9g} Hz, which is used, but time in {} gives {:.9g} Hz. "
                        "Name it with --time-column to use that.",
                        *stated, time.name, time.timing.rateHz.value_or(0)));
        return;
    }
    applyTime(input, time, channels, recording);
    if (agrees && !chosen)
        for (Channel* channel : channels)
            channel->rateHz = stated;
}

} // namespace

void addSignals(Input& input, std::vector<Signal> series, const std::vector<Setting>& settings,
                Recording& recording) {
    std::erase_if(series, [](const Signal& signal) { return signal.channel.sampleCount() == 0; });
    const SettingsIndex index(settings, series);
    std::vector<const Signal*> times;
    for (size_t at = 0; at < series.size(); ++at) {
        Signal& signal = series[at];
        const Setting* unit = index.find(signal.scope, unitKeys);
        applyScale(index, signal);
        const bool isTime = isTimeOfOthers(input, signal, at);
        if (isTime)
            times.push_back(&signal);
        if (unit && signal.channel.unit.empty() &&
            (!isTime || (unit->scope == signal.scope && !signal.column)))
            signal.channel.unit = unit->text;
    }
    const std::string& wanted = input.options.timeColumn;
    if (times.empty() && !wanted.empty() && lowerCase(wanted) != "none")
        throw input.needs("time-column",
                          fmt::format("has no real array \"{}\". Give --time-column a name, an "
                                      "index from 0, or none.",
                                      wanted));

    std::map<const Signal*, std::vector<Channel*>> channelsByTime;
    std::set<std::string> notes;
    for (Signal& signal : series) {
        applySettings(index, signal, notes);
        const Signal* time = std::ranges::binary_search(times, &signal) ? nullptr : timeFor(signal, times);
        if (!time)
            continue;
        channelsByTime[time].push_back(&signal.channel);
        // LabVIEW gives plain arrays an increment of 1.
        if (const auto rate = index.rate(signal.scope);
            rate && rate->hz == 1 && rate->setting->name == "wf_increment")
            signal.channel.rateHz.reset();
    }
    recording.notes.insert(recording.notes.end(), notes.begin(), notes.end());
    for (const auto& [time, channels] : channelsByTime)
        applyStamps(input, measureTime(input, index, *time, recording), channels, recording);
    for (Signal& signal : series)
        if (!channelsByTime.contains(&signal) && !signal.isTime)
            recording.channels.push_back(std::move(signal.channel));
}

} // namespace sidelobe::io
