#include "core/io/loggers/comtrade_rows.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"
#include "core/io/support/scalars.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"
#include "core/io/time/placement.h"
#include "core/io/time/timed_channels.h"
#include "core/signal/slices.h"

#include <cmath>
#include <utility>

namespace sidelobe::io {
namespace {

using comtrade::Config;

struct Parts {
    std::string config;
    FileRange data;
};

/// The single file of 2013 has its parts under lines such as "--- file type: DAT BINARY: 1234 ---".
Parts partsOfSingleFile(const Input& input) {
    Parts parts;
    ByteCursor cursor(input.file);
    for (bool inConfig = false; cursor.remaining() > 0 && cursor.position() < limits::preambleBytes;) {
        const std::string line = cursor.line();
        const std::string key = line.find("---") < 4 ? keyOf(line.substr(line.find("---"))) : "";
        if (key.starts_with("filetypedat")) {
            parts.data = {input.path, cursor.position(), cursor.remaining()};
            return parts;
        }
        if (key.starts_with("filetype"))
            inConfig = key == "filetypecfg";
        else if (inConfig)
            parts.config += line + '\n';
    }
    throw input.error("is cut short or damaged: it has no DAT part in its first 4 MiB.");
}

Parts findParts(Input& input, Recording& recording) {
    if (input.extension == "cff")
        return partsOfSingleFile(input);
    const bool isData = input.extension == "dat";
    const auto other = fileBeside(input, isData ? "cfg" : "dat");
    if (!other)
        throw input.error("is a COMTRADE configuration, and its samples are missing. Put {}.dat beside it.",
                          toUtf8(input.path.stem()));
    recording.files.push_back(absolutePath(*other));
    const Path& data = isData ? input.path : *other;
    return {bytesAt(input.files.open(isData ? *other : input.path), 0, limits::preambleBytes),
            {data, 0, input.files.open(data).size()}};
}

/// A recorder may sample faster around its trigger.
void placeStretches(Input& input, const Config& config, int64_t rowCount, Recording& recording) {
    const auto [slowest, fastest] = std::ranges::minmax(config.stretches, {}, &comtrade::Stretch::rateHz);
    const double rateHz = input.options.keepRows ? config.stretches[0].rateHz : fastest.rateHz;
    for (Channel& channel : recording.channels)
        channel.rateHz = rateHz;
    if (slowest.rateHz == fastest.rateHz)
        return;
    if (fastest.rateHz > 0x1p20 * slowest.rateHz || slowest.rateHz < 1e-9 || fastest.rateHz > 1e15)
        throw input.error("is damaged: its rate goes from {:.3g} Hz to {:.3g} Hz.", slowest.rateHz,
                          fastest.rateHz);
    recording.warnings.push_back(fmt::format(
        "The rate changes within the file, so its samples were {}, {:.9g} Hz.",
        input.options.keepRows ? "taken as evenly spaced at the first" : "interpolated at the highest",
        rateHz));
    if (input.options.keepRows)
        return;
    ValueWriter writer(input);
    double latest = -1 / config.stretches[0].rateHz;
    for (const comtrade::Stretch& stretch : config.stretches) {
        const int64_t first = writer.count();
        const int64_t end = &stretch == &config.stretches.back() ? rowCount : std::min(stretch.end, rowCount);
        while (writer.count() < end)
            writer.add(latest + double(writer.count() - first + 1) / stretch.rateHz);
        latest += double(end - first) / stretch.rateHz;
    }
    const FileRange range = writer.finish();
    const double coarsest = 1 / slowest.rateHz;
    const Stamps stamps{
        input, interleavedSource(range.path, {NumberType::F64}, false, range.offset, rowCount), coarsest};
    const Placement placement(input, stamps, {.stepSeconds = coarsest, .finestSeconds = 1 / rateHz}, rateHz,
                              recording);
    for (Channel& channel : recording.channels)
        placement.apply(channel);
}

/// How often the samples' numbers go on in each way.
struct Steps {
    int64_t plain = 0; ///< by one
    int64_t skips = 0;
    int64_t wild = 0; ///< backwards, or very far
};

Steps stepsOf(const Input& input, const SampleSource& numbers) {
    Steps steps;
    double before = NAN;
    forEachBlock(input, numbers, [&](std::span<double> block) {
        for (const double number : block) {
            const double step = number - std::exchange(before, number);
            steps.plain += step == 1;
            steps.skips += step > 1;
            steps.wild += step < 0 || step >= 0x1p16;
        }
    });
    return steps;
}

void place(Input& input, const Config& config, const comtrade::Rows& rows, int64_t rowCount,
           Recording& recording) {
    const SampleSource numbers = sliced(rows.numbers, {0, rowCount});
    const Steps steps = stepsOf(input, numbers);
    if (config.type && 4 * steps.wild > rowCount)
        throw input.error("is damaged, or its configuration belongs to other data: the samples' numbers do "
                          "not count up.");
    std::vector<Channel*> channels;
    channels.reserve(recording.channels.size());
    for (Channel& channel : recording.channels)
        channels.push_back(&channel);
    const bool hasRates = std::ranges::count(config.stretches, 0.0, &comtrade::Stretch::rateHz) == 0;
    if (!hasRates || config.statesNoRates) {
        SampleSource stamps = sliced(rows.stamps, {0, rowCount});
        stamps.gain = config.stampSeconds;
        const TimeColumn time{"the samples' stamps", measureTiming(input, stamps), [&] { return stamps; },
                              config.start.value_or(StartTime())};
        if (time.timing.rateHz || !hasRates)
            return applyTime(input, time, channels, recording);
    }
    if (steps.skips > 0 && steps.plain > steps.skips && !input.options.keepRows) {
        if (config.stretches.size() > 1)
            throw input.needs("keep-rows", "has several rates, and its samples' numbers skip, so their times "
                                           "are not known. --keep-rows takes them as evenly spaced.");
        applyCounts(input, "the first column", numbers, channels, recording);
    }
    placeStretches(input, config, rowCount, recording);
}

void describe(const Config& config, Recording& recording) {
    addScalar(recording, "station", config.station);
    addScalar(recording, "device", config.device);
    addScalar(recording, "line frequency", config.lineHz.value_or(NAN), "Hz");
    for (size_t at = 0; at < config.analogues.size(); ++at) {
        const comtrade::Analogue& analogue = config.analogues[at];
        recording.channels[at].start = later(recording.channels[at].start, analogue.skewSeconds);
        if (analogue.toPrimary.value_or(1) == 1)
            continue;
        addScalar(recording, analogue.name + "/primary over secondary", *analogue.toPrimary);
        recording.notes.emplace_back(
            "Some values are those on a transformer's secondary side, as the file has them.");
    }
    const Channel& first = recording.channels[0];
    const double trigger = config.trigger && config.start
                               ? config.trigger->after(*config.start) * first.rateHz.value_or(NAN)
                               : NAN;
    if (trigger >= 0 && trigger < double(first.sampleCount() - 1))
        recording.annotations.push_back({.firstSample = std::llround(trigger), .label = "Trigger"});
}

} // namespace

bool isComtrade(const Input& input) {
    if (input.extension != "dat")
        return input.extension == "cff" || (input.extension == "cfg" && comtrade::isConfig(input.head));
    const auto config = fileBeside(input, "cfg");
    return config && comtrade::isConfig(bytesAt(InputFile(*config), 0, 4096));
}

Recording readComtrade(Input& input) {
    Recording recording;
    const Parts parts = findParts(input, recording);
    const Config config = comtrade::parseConfig(input, parts.config);
    recording.format = fmt::format("COMTRADE {}, {}", config.edition, config.type ? "binary" : "ASCII");
    const comtrade::Rows rows = comtrade::readRows(input, config, parts.data, recording);

    const int64_t declared = config.stretches.back().end;
    const int64_t rowCount = declared > 0 ? std::min(declared, rows.count) : rows.count;
    if (rowCount < declared)
        recording.warnings.push_back(cutShortWarning(rowCount, declared));
    if (rowCount < rows.count)
        recording.warnings.push_back(
            fmt::format("The data has {} more samples than its configuration declares, "
                        "which were left out.",
                        rows.count - rowCount));
    for (size_t at = 0; at < rows.channels.size(); ++at) {
        Channel& channel = recording.channels.emplace_back(Channel{
            .source = sliced(rows.channels[at], {0, rowCount}), .start = config.start.value_or(StartTime())});
        if (at >= config.analogues.size()) {
            channel.name = config.statusNames[at - config.analogues.size()];
            continue;
        }
        const comtrade::Analogue& analogue = config.analogues[at];
        channel.name = analogue.name;
        channel.unit = analogue.unit;
        if (analogue.slope == 0)
            channel.source =
                mapped(input, channel.source, [&](double code) { return 0 * code + analogue.intercept; });
        else
            setLinearScale(channel.source, analogue.slope, analogue.intercept);
    }
    if (recording.channels.empty() || rowCount == 0)
        return recording;
    place(input, config, rows, rowCount, recording);
    describe(config, recording);
    return recording;
}

} // namespace sidelobe::io
