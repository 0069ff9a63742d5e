#include "core/base/text.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/columns.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"
#include "core/io/support/scalars.h"
#include "core/io/text/cells.h"
#include "core/io/text/dates.h"
#include "core/io/time/clock.h"
#include "core/io/time/gaps.h"

#include <cmath>

// Follows the specifications of EDF and EDF+. BioSemi's BDF is the same with 24 bits.

namespace sidelobe::io {
namespace {

constexpr int64_t blockBytes = 256;

std::optional<double> numberIn(std::string_view field) {
    std::string text(trimmed(field));
    std::ranges::replace(text, ',', '.');
    const auto number = parseCell(text, '.');
    return number && std::isfinite(*number) ? number : std::nullopt;
}

struct EdfSignal {
    Channel channel;
    int64_t count = 0;  ///< in each record
    int64_t offset = 0; ///< within it
    bool isText = false;
};

struct Layout {
    Encoding encoding;
    std::vector<EdfSignal> list;
    int64_t dataOffset = 0;
    int64_t recordBytes = 0;
    int64_t recordCount = 0;
    double recordSeconds = 0;
};

/// From the physical minimum and maximum, and the digital ones.
void applyRanges(const std::array<std::optional<double>, 4>& ends, Channel& channel, Recording& recording) {
    const auto& [least, most, leastCode, mostCode] = ends;
    if (!least || !most || !leastCode || !mostCode || least == most || leastCode == mostCode)
        return markUnscaled(channel, "has no valid range", recording);
    channel.source.gain = (*most - *least) / (*mostCode - *leastCode);
    channel.source.zero = *leastCode - *least / channel.source.gain;
    if (std::abs(*most + *least) < 0.01 * std::abs(*most - *least))
        channel.clipLevel = std::min(std::abs(*least), std::abs(*most)) - std::abs(channel.source.gain) / 4;
}

Layout readLayout(const Input& input, Recording& recording) {
    const std::string_view head = input.head;
    const auto count = int64_t(numberIn(head.substr(252, 4)).value_or(0));
    Layout layout{.encoding = {head[0] == '0' ? NumberType::I16 : NumberType::I24},
                  .dataOffset = blockBytes * (count + 1),
                  .recordSeconds = numberIn(head.substr(244, 8)).value_or(0)};
    ByteCursor cursor(input.file, blockBytes);
    const std::string_view fields = cursor.bytes(uint64_t(blockBytes * count));
    for (int64_t index = 0; index < count; ++index) {
        // Each field is there for all signals before the next one starts.
        const auto field = [&](int64_t before, int64_t width) {
            const std::string_view text =
                fields.substr(size_t(before * count + index * width), size_t(width));
            return trimmed(text.substr(0, text.find('\0')));
        };
        const double samples = numberIn(field(216, 8)).value_or(-1);
        if (samples < 0 || samples >= 1e8)
            throw input.error("is damaged: signal {} has \"{}\" samples in each record.", index,
                              field(216, 8));
        EdfSignal signal{{labelFromBytes(field(0, 16)), labelFromBytes(field(96, 8)),
                          interleavedSource(input.path, layout.encoding, false, 0, 0)},
                         int64_t(samples),
                         layout.recordBytes,
                         field(0, 16).ends_with("DF Annotations")};
        if (layout.recordSeconds > 0)
            signal.channel.rateHz = samples / layout.recordSeconds;
        if (!signal.isText)
            applyRanges({numberIn(field(104, 8)), numberIn(field(112, 8)), numberIn(field(120, 8)),
                         numberIn(field(128, 8))},
                        signal.channel, recording);
        // EDF+ stores floats as their logarithms, and says so among the filters.
        if (field(136, 80).starts_with("sign*LN["))
            markUnscaled(signal.channel, "is stored as logarithms", recording);
        layout.recordBytes += signal.count * bytesOf(layout.encoding.type);
        if (signal.count > 0)
            layout.list.push_back(std::move(signal));
    }
    if (layout.recordBytes == 0)
        throw input.error("holds no samples.");
    // A recorder writes -1 until it closes the file.
    const double declared = numberIn(head.substr(236, 8)).value_or(-1);
    layout.recordCount = (input.size - layout.dataOffset) / layout.recordBytes;
    if (declared > 0 && declared != double(layout.recordCount))
        recording.warnings.push_back(fmt::format(
            "The file is cut short or was not closed: it declares {} records, and holds {}. Those were read.",
            declared, layout.recordCount));
    return layout;
}

/// A few records are read in place, and many are taken apart.
void findSamples(Input& input, Layout& layout) {
    const int64_t batchBytes = batchBytesFor(layout.list.size());
    const bool inPlace =
        layout.recordCount * std::ssize(layout.list) <= 1 << 14 || layout.recordBytes > batchBytes;
    ColumnWriter writer(input);
    for (EdfSignal& signal : layout.list) {
        SampleSource& source = signal.channel.source;
        source.extents.clear();
        source.path = inPlace ? source.path : input.cache.path();
        for (int64_t record = 0; inPlace && record < layout.recordCount; ++record)
            source.extents.push_back(
                {layout.dataOffset + record * layout.recordBytes + signal.offset, signal.count});
    }
    if (inPlace)
        return;
    const FileRange data{input.path, layout.dataOffset, layout.recordCount * layout.recordBytes};
    input.cache.expect(double(data.bytes));
    forEachBatch(input, data, layout.recordBytes, batchBytes, [&](std::string_view records) {
        for (EdfSignal& signal : layout.list)
            if (!signal.isText)
                writer.add(signal.channel.source, fieldOfEach(records, layout.recordBytes, signal.offset,
                                                              signal.count * bytesOf(layout.encoding.type)));
    });
    writer.flush();
}

struct Event {
    double seconds = 0;
    double durationSeconds = 0;
    std::string label;
};

struct Timeline {
    /// The records that do not follow on from the one before, and the first.
    std::vector<std::pair<int64_t, double>> onsets;
    std::vector<Event> events;
};

/// Each list is an onset, perhaps byte 21 and a duration, and texts that end with byte 20. Returns the first
/// onset, which is the record's.
std::optional<double> readLists(std::string_view bytes, std::vector<Event>& events) {
    std::optional<double> first;
    while (bytes.starts_with('+') || bytes.starts_with('-')) {
        std::string_view list = bytes.substr(0, bytes.find('\0'));
        bytes.remove_prefix(std::min(list.size() + 1, bytes.size()));
        const std::string_view times = list.substr(0, list.find('\x14'));
        const size_t mark = std::min(times.find('\x15'), times.size());
        const auto onset = numberIn(times.substr(0, mark));
        const double duration = numberIn(times.substr(std::min(mark + 1, times.size()))).value_or(0);
        first = first ? first : onset;
        for (list.remove_prefix(times.size()); onset && !list.empty();) {
            const std::string_view label = list.substr(1, list.find('\x14', 1) - 1);
            list.remove_prefix(label.size() + 1);
            if (!label.empty() && std::ssize(events) < limits::objects)
                events.push_back({*onset, duration, labelFromBytes(label.substr(0, 200))});
        }
    }
    return first;
}

Timeline readTimeline(const Input& input, const Layout& layout) {
    const bool mayPause = input.head.compare(195, 2, "+D") == 0 && !input.options.keepRows;
    Timeline timeline;
    ByteCursor cursor(input.file);
    bool keepsTime = true;
    for (const EdfSignal& signal : layout.list) {
        for (int64_t record = 0; signal.isText && record < layout.recordCount; ++record) {
            input.control.throwIfStopped();
            cursor.seek(layout.dataOffset + record * layout.recordBytes + signal.offset);
            const auto onset = readLists(cursor.bytes(uint64_t(signal.count * bytesOf(layout.encoding.type))),
                                         timeline.events);
            if (!onset || !keepsTime)
                continue;
            auto& onsets = timeline.onsets;
            if (onsets.empty() ||
                (mayPause && *onset - onsets.back().second >
                                 double(record - onsets.back().first) * layout.recordSeconds + 1e-7))
                onsets.emplace_back(record, *onset);
            if (std::ssize(onsets) * std::ssize(layout.list) > 5 * limits::objects)
                throw input.needs("keep-rows",
                                  "has more pauses than the limit. --keep-rows joins its records.");
        }
        keepsTime &= !signal.isText;
    }
    return timeline;
}

std::optional<StartTime> startOf(std::string_view head) {
    const auto two = [&](size_t at) { return int(numberIn(head.substr(at, 2)).value_or(0)); };
    const int year = two(174);
    const auto days =
        daysOf({.hasDate = true, .fields = {year + (year < 85 ? 2000 : 1900), two(171), two(168)}},
               DateOrder::YearMonthDay);
    return days ? dateAt(86400 * *days, 3600 * two(176) + 60 * two(179) + two(182)) : StartTime();
}

} // namespace

bool isEdf(const Input& input) {
    const std::string_view head = input.head;
    if (std::ssize(head) < blockBytes || !(head.starts_with("0       ") || head.starts_with("\xff"
                                                                                            "BIOSEMI")))
        return false;
    const auto count = numberIn(head.substr(252, 4));
    return count >= 1 && count <= 9999 && head.substr(0, blockBytes).find('\n') == std::string_view::npos;
}

Recording readEdf(Input& input) {
    const std::string_view head = input.head;
    Recording recording{.format =
                            std::string(head[0] == '0' ? "EDF" : "BDF") + (head[195] == '+' ? "+" : "")};
    Layout layout = readLayout(input, recording);
    findSamples(input, layout);
    const Timeline timeline = readTimeline(input, layout);
    const auto [firstRecord, firstOnset] =
        timeline.onsets.empty() ? std::pair<int64_t, double>() : timeline.onsets[0];
    const double origin = firstOnset - double(firstRecord) * layout.recordSeconds;
    for (EdfSignal& signal : layout.list) {
        if (signal.isText)
            continue;
        Channel& channel = recording.channels.emplace_back(std::move(signal.channel));
        channel.start = later(startOf(head), origin);
        std::vector<Mark> marks;
        marks.reserve(timeline.onsets.size());
        for (const auto& [record, onset] : timeline.onsets)
            marks.push_back({record * signal.count, onset * channel.rateHz.value_or(0)});
        const Gaps gaps(marks, 0, recording);
        gaps.insertInto(channel);
        if (gaps.count() > 0 && recording.channels.size() == 1)
            recording.warnings.push_back(gaps.describe("The records' onsets", channel.rateHz));
    }
    // Annotations count the samples of the first channel.
    const double rateHz = recording.channels.empty() ? 0 : recording.channels[0].rateHz.value_or(0);
    const double length = rateHz > 0 ? double(recording.channels[0].sampleCount()) : 0;
    for (const Event& event : timeline.events)
        if (const double first = std::round((event.seconds - origin) * rateHz); first >= 0 && first < length)
            recording.annotations.push_back(
                {.firstSample = int64_t(first),
                 .sampleCount = std::llround(std::clamp(event.durationSeconds * rateHz, 0.0, length - first)),
                 .label = event.label});
    addScalar(recording, "recording", labelFromBytes(head.substr(88, 80)));
    return recording;
}

} // namespace sidelobe::io
