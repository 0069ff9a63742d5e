#include "core/io/arrays/time_vectors.h"

#include "core/base/text.h"
#include "core/io/support/names.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"
#include "core/io/time/time_units.h"
#include "core/signal/block_reader.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

constexpr int64_t sampledStamps = 4096;
/// A stated rate is exact where stamps are rounded, and needs no unit to be guessed.
constexpr double statedRateShare = 1e-3;

Label leafLabel(const Signal& signal) {
    Label label = splitLabel(signal.scope.substr(signal.scope.rfind('/') + 1));
    if (!signal.channel.unit.empty())
        label.unit = signal.channel.unit;
    return label;
}

/// The date in a unit such as "seconds since 2024-01-01 00:00:00 0:00".
std::optional<StartTime> epochIn(const std::string& unit) {
    constexpr std::string_view word = " since ";
    const size_t at = lowerCase(unit).find(word);
    if (at == std::string::npos)
        return std::nullopt;
    const std::string_view date = trimmed(std::string_view(unit).substr(at + word.size()));
    return parseDateTime(date.ends_with(" 0:00") ? date.substr(0, date.size() - 5) : date);
}

/// With the other sign, if the newest stamp comes first.
SampleSource rising(SampleSource stamps) {
    std::vector<double> values(size_t(std::min(sampledStamps, stamps.sampleCount())));
    BlockReader(stamps).readValues(0, values);
    int64_t rises = 0;
    int64_t falls = 0;
    for (size_t at = 1; at < values.size(); ++at) {
        rises += values[at] > values[at - 1];
        falls += values[at] < values[at - 1];
    }
    stamps.gain *= falls > 20 * rises ? -1 : 1;
    return stamps;
}

bool isSteady(const Timing& timing, int64_t count) {
    const bool keepsToALine = timing.rateHz && timing.gapCount == 0 && timing.deviation * *timing.rateHz < 2;
    return timing.rateHz && timing.backwardSteps == 0 && 4 * timing.gapCount < count &&
           (timing.roundedTo > 0 || timing.leastStep * *timing.rateHz > 0.5 || (keepsToALine && count >= 64));
}

/// A double cannot hold nanoseconds since 1970, so the first stamp is taken off in integers. Returns that.
int64_t takeFirstStampOff(Input& input, SampleSource& stamps) {
    const BlockReader reader(stamps);
    const int64_t total = stamps.sampleCount();
    ValueWriter writer(input);
    std::vector<uint64_t> block;
    uint64_t first = 0;
    while (writer.count() < total) {
        block.resize(size_t(std::min<int64_t>(1 << 16, total - writer.count())));
        reader.readStored(writer.count(), std::as_writable_bytes(std::span(block)));
        first = writer.count() == 0 ? block[0] : first;
        for (const uint64_t stamp : block)
            writer.add(double(int64_t(stamp - first)) * stamps.gain);
    }
    const FileRange range = writer.finish();
    stamps = interleavedSource(range.path, {NumberType::F64}, false, range.offset, total);
    return int64_t(first);
}

} // namespace

bool isTimeOfOthers(const Input& input, const Signal& signal, const std::string& unit, size_t index) {
    const std::string& wanted = input.options.timeColumn;
    const SampleSource& source = signal.channel.source;
    if (source.complex || source.sampleCount() < 2)
        return false;
    if (!wanted.empty())
        return lowerCase(wanted) == lowerCase(signal.channel.name) || wanted == std::to_string(index);
    if (signal.isTime)
        return true;
    const bool timeAxis = !signal.dimension.empty() && signal.dimension == signal.scope &&
                          secondsPerUnit(Label{"", unit}) && !isSymbolOfAnotherUnit(unit);
    const TimeName named = signal.column               ? TimeName::No
                           : timeAxis || epochIn(unit) ? TimeName::Yes
                                                       : namesTime(leafLabel(signal).name);
    if (named == TimeName::No && !(signal.firstColumn && isFloat(source.encoding.type)))
        return false;
    const int64_t count = std::min(sampledStamps, source.sampleCount());
    // Of vectors that fall, only one that is named so is time.
    const Timing timing = measureTiming(input, named == TimeName::No ? source : rising(source), count);
    // The stamps within a packet may be in any order.
    if (named == TimeName::Yes)
        return timing.rateHz &&
               (10 * timing.backwardSteps < count ||
                timing.last - timing.first > 16 * std::max(timing.mostStep, -timing.leastStep));
    return isSteady(timing, count) && (named == TimeName::Maybe || count >= 8);
}

void warnOfSteadyRise(const Input& input, const std::vector<Signal>& series, Recording& recording) {
    constexpr size_t mostLookedAt = 64;
    for (const Signal& signal : std::span(series).first(std::min(series.size(), mostLookedAt))) {
        const Channel& channel = signal.channel;
        const int64_t count = std::min(sampledStamps, channel.sampleCount());
        if (channel.rateHz || signal.column || channel.source.complex || count < 32)
            continue;
        const auto isAsLong = [&](const Signal& other) {
            return other.channel.sampleCount() == channel.sampleCount();
        };
        if (std::ranges::count_if(series, isAsLong) > 1 &&
            isSteady(measureTiming(input, channel.source, count), count))
            recording.warnings.push_back(fmt::format(
                "The values in \"{0}\" only rise, and were read as a channel. If they are time, give "
                "--time-column {0} and --time-unit.",
                channel.name));
    }
}

TimeColumn measureTime(Input& input, const SettingsIndex& settings, const Signal& signal,
                       Recording& recording) {
    TimeColumn time{.name = fmt::format("\"{}\"", signal.channel.name)};
    SampleSource stamps = signal.channel.source;
    double first = 0;
    BlockReader(stamps).readValues(0, {&first, 1});
    auto unit = secondsPerUnit(input.options.timeUnit);
    const Setting* stated = settings.find(signal.scope, timeUnitKeys);
    for (const auto& other : {secondsPerUnit(leafLabel(signal)), secondsPerUnit(stated ? stated->text : ""),
                              epochUnitSeconds(first)})
        unit = unit ? unit : other;
    const NumberType type = stamps.encoding.type;
    const bool plain = stamps.gain == 1 && stamps.zero == 0;
    std::optional<int64_t> firstCount;
    if (type == NumberType::I64 || type == NumberType::U64)
        firstCount = takeFirstStampOff(input, stamps);
    else if (std::isfinite(first))
        stamps.zero += first / stamps.gain;
    time.newestFirst = rising(stamps).gain != stamps.gain;
    stamps = rising(stamps);
    if (!unit)
        unit =
            assumeTimeUnit({.name = time.name,
                            .first = first,
                            .samplesPerUnit = measureTiming(input, stamps, sampledStamps).rateHz.value_or(0),
                            .namedDate = keyOf(leafLabel(signal).name).starts_with("date"),
                            .doubtful = !isFloat(type) || !leafLabel(signal).unit.empty(),
                            .namedAxis = namesAnyAxis(leafLabel(signal).name)},
                           recording);
    stamps.gain *= *unit;
    const double firstSeconds = std::isfinite(first) ? first * *unit : 0;
    if (const auto epoch = epochIn(signal.channel.unit))
        time.origin = later(epoch, firstSeconds);
    else if (firstCount && plain)
        time.origin = startAtCount(*firstCount, *unit);
    else if (signal.isTime && signal.channel.start)
        time.origin = later(signal.channel.start, firstSeconds);
    else
        time.origin = epochUnitSeconds(firstSeconds) == 1 ? dateAt(0, firstSeconds) : startAt(firstSeconds);
    time.seconds = [stamps] { return stamps; };
    time.timing = measureTiming(input, stamps);
    // Long vectors take a while to check, so the result is kept.
    if (stamps.sampleCount() > 1 << 22)
        input.cache.path();
    return time;
}

const Signal* timeFor(const Signal& signal, const std::vector<const Signal*>& times) {
    const Signal* best = nullptr;
    size_t bestLength = 0;
    for (const Signal* time : times) {
        const std::string reach = time->column ? time->scope : parentScope(time->scope);
        const bool covers = reach.empty() || signal.scope == reach || signal.scope.starts_with(reach + "/");
        const bool alongAnother =
            !signal.dimension.empty() && !time->dimension.empty() && signal.dimension != time->dimension;
        if (covers && !alongAnother &&
            time->channel.sampleCount() + time->lostCount ==
                signal.channel.sampleCount() + signal.lostCount &&
            (!best || reach.size() > bestLength)) {
            best = time;
            bestLength = reach.size();
        }
    }
    return best;
}

/// Lost rows and pauses leave a stated rate close to that of the stamps. One that is far from it shows that
/// they are in another unit, or are not these channels' time at all.
void applyStamps(Input& input, const TimeColumn& time, const std::vector<Channel*>& channels,
                 Recording& recording) {
    const auto stated = channels[0]->rateHz;
    const Timing& timing = time.timing;
    const double paceHz = double(timing.lastRow - timing.firstRow) / (timing.last - timing.first);
    const double share = timing.isEven() ? statedRateShare : 0.1;
    const auto isNear = [&](double rateHz) { return std::abs(rateHz / stated.value_or(0) - 1) < share; };
    const bool chosen = !input.options.timeColumn.empty() || input.options.resample;
    if (stated && !isNear(timing.rateHz.value_or(0)) && !isNear(paceHz) && !chosen) {
        recording.warnings.push_back(
            fmt::format("The file states a rate of {:.9g} Hz, which is used, but time in {} gives {:.9g} Hz. "
                        "Name it with --time-column to use that.",
                        *stated, time.name, timing.rateHz.value_or(0)));
        return;
    }
    TimeColumn stamps = time;
    stamps.statedRateShare = chosen ? 0 : statedRateShare;
    applyTime(input, stamps, channels, recording);
}

} // namespace sidelobe::io
