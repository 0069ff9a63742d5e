#include "core/base/text.h"
#include "core/io/loggers/comtrade_config.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/columns.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"
#include "core/io/support/scalars.h"
#include "core/io/support/sources.h"
#include "core/io/text/cells.h"
#include "core/io/time/clock.h"
#include "core/io/time/placement.h"
#include "core/io/time/timed_channels.h"
#include "core/signal/slices.h"

#include <cmath>
#include <limits>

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

/// The stamps, the analogue channels and the status channels, as they are read row by row.
class Columns {
public:
    Columns(Input& input, const Config& config)
        : writer_(input), values_(1 + config.analogues.size() + config.statusNames.size()),
          batchRows_(size_t(batchBytesFor(values_.size())) / 8 / values_.size()) {
        const bool single = config.type == NumberType::I16 || config.type == NumberType::F32;
        for (size_t at = 0; at < values_.size(); ++at)
            sources_.push_back(writer_.start(
                {at > config.analogues.size() || (single && at > 0) ? NumberType::F32 : NumberType::F64}));
    }

    int64_t rowCount = 0;

    size_t width() const { return values_.size(); }
    void add(size_t column, double value) {
        values_[column].push_back(value);
        if (column + 1 == width() && size_t(++rowCount) % batchRows_ == 0)
            store();
    }
    std::vector<SampleSource> finish() {
        store();
        writer_.flush();
        return std::move(sources_);
    }

private:
    void store() {
        for (size_t at = 0; at < width(); ++at) {
            writer_.add(sources_[at], values_[at]);
            values_[at].clear();
        }
    }

    ColumnWriter writer_;
    std::vector<std::vector<double>> values_;
    size_t batchRows_;
    std::vector<SampleSource> sources_;
};

/// A record has its number, its stamp, the analogue values, and a bit for each status in words of 16.
void readBinary(Input& input, const Config& config, const FileRange& data, Columns& columns) {
    const size_t analogueCount = config.analogues.size();
    const auto valueBytes = size_t(bytesOf(*config.type));
    const size_t statusOffset = 8 + analogueCount * valueBytes;
    const size_t recordBytes = statusOffset + (config.statusNames.size() + 15) / 16 * 2;
    forEachBatch(input, data, int64_t(recordBytes), 1 << 20, [&](std::string_view records) {
        for (const char* record = records.data(); record < records.data() + records.size();
             record += recordBytes) {
            const auto stamp = numberAt<uint32_t>(record + 4);
            columns.add(0, stamp == UINT32_MAX ? NAN : double(stamp));
            for (size_t at = 0; at < analogueCount; ++at) {
                columns.add(
                    1 + at, withStoredType(*config.type, [&]<class Stored>(Stored) {
                        const auto value = valueOf(numberAt<Stored>(record + 8 + at * valueBytes));
                        // The least integer stands for a missing value.
                        return value == std::numeric_limits<std::remove_const_t<decltype(value)>>::lowest()
                                   ? NAN
                                   : double(value);
                    }));
            }
            for (size_t at = 0; at < config.statusNames.size(); ++at)
                columns.add(1 + analogueCount + at, record[statusOffset + at / 8] >> at % 8 & 1);
        }
    });
}

void readAscii(Input& input, const Config& config, const FileRange& data, Columns& columns,
               Recording& recording) {
    // Since 2013, only an empty field is a missing value.
    const double missingCode = config.edition == "1991" ? 999999 : config.edition < "2013" ? 99999 : NAN;
    ByteCursor cursor(input.files.open(data.path), data.offset);
    while (cursor.remaining() > 0) {
        input.control.advance(double(cursor.position()) / double(data.offset + data.bytes));
        const std::string whole = cursor.line();
        const std::string_view line = trimmed(std::string_view(whole).substr(0, whole.find('\x1a')));
        if (line.empty())
            continue;
        const std::vector<std::string_view> cells = splitCells(line, ',');
        if (cells.size() <= columns.width() && cursor.remaining() > 0)
            throw input.error("is damaged: sample {} has {} values, and its configuration calls for {}.",
                              columns.rowCount + 1, cells.size(), columns.width() + 1);
        if (cells.size() <= columns.width()) {
            recording.warnings.emplace_back("The file is cut short within its last row, which was left out.");
            return;
        }
        for (size_t at = 0; at < columns.width(); ++at) {
            const double value = parseCell(cells[at + 1], '.').value_or(NAN);
            columns.add(at, (at > 0 && value == missingCode) || !(std::abs(value) < 1e37) ? NAN : value);
        }
    }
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

void placeByStamps(Input& input, const Config& config, SampleSource stamps, Recording& recording) {
    stamps.gain = config.stampSeconds;
    std::vector<Channel*> channels;
    channels.reserve(recording.channels.size());
    for (Channel& channel : recording.channels)
        channels.push_back(&channel);
    const TimeColumn time{"the samples' stamps", measureTiming(input, stamps), [&] { return stamps; },
                          config.start.value_or(StartTime())};
    applyTime(input, time, channels, recording);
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
    Columns columns(input, config);
    if (config.type)
        readBinary(input, config, parts.data, columns);
    else
        readAscii(input, config, parts.data, columns, recording);
    const std::vector<SampleSource> sources = columns.finish();

    const int64_t declared = config.stretches.back().end;
    const int64_t rowCount = declared > 0 ? std::min(declared, columns.rowCount) : columns.rowCount;
    if (rowCount < declared)
        recording.warnings.push_back(cutShortWarning(rowCount, declared));
    if (rowCount < columns.rowCount)
        recording.warnings.push_back(
            fmt::format("The data has {} more samples than its configuration declares, "
                        "which were left out.",
                        columns.rowCount - rowCount));
    for (size_t at = 1; at < sources.size(); ++at) {
        Channel& channel = recording.channels.emplace_back(Channel{
            .source = sliced(sources[at], {0, rowCount}), .start = config.start.value_or(StartTime())});
        if (at > config.analogues.size()) {
            channel.name = config.statusNames[at - 1 - config.analogues.size()];
            continue;
        }
        const comtrade::Analogue& analogue = config.analogues[at - 1];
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
    if (std::ranges::count(config.stretches, 0.0, &comtrade::Stretch::rateHz) > 0)
        placeByStamps(input, config, sliced(sources[0], {0, rowCount}), recording);
    else
        placeStretches(input, config, rowCount, recording);
    describe(config, recording);
    return recording;
}

} // namespace sidelobe::io
