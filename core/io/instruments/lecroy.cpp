#include "core/base/text.h"
#include "core/io/instruments/sequence.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/limits.h"
#include "core/io/support/scalars.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"
#include "core/signal/slices.h"

#include <array>
#include <cmath>

// Follows the waveform template that a LeCroy oscilloscope prints in answer to TEMPLATE?.

namespace sidelobe::io {
namespace {

/// Where the fields lie in the descriptor.
struct Template {
    int blockCount;   ///< of those before the samples, whose lengths start at byte 36
    int triggerBlock; ///< which of those holds a sequence's times
    int label;
    int segmentCount;
    int gain;         ///< and then the offset
    int interval;     ///< and then the time from the trigger to the first point
    int verticalUnit; ///< and then the horizontal one
};

constexpr Template firstTemplate{3, 2, 76, 108, 120, 134, 154};
constexpr Template secondTemplate{6, 3, 96, 144, 156, 176, 196};

size_t descriptorOffset(const Input& input) {
    return input.head.substr(0, 64).find("WAVEDESC");
}

std::string traceName(ByteCursor& cursor, int64_t start, const Template& fields) {
    cursor.seek(start + fields.label);
    std::string label = cursor.text(16);
    if (!label.empty() || &fields == &firstTemplate || cursor.readAt<uint32_t>(start + 36) < 346)
        return label;
    const auto source = cursor.readAt<uint16_t>(start + 344);
    return source < 8 ? fmt::format("C{}", source + 1) : "";
}

/// Each segment has the time from the first trigger to its own, and from that to its first point.
std::vector<Mark> triggerMarks(ByteCursor& cursor, int64_t start, const Template& fields,
                               int64_t segmentCount, int64_t length, double rateHz) {
    cursor.seek(start + 36);
    int64_t offset = start;
    for (int block = 0; block < fields.triggerBlock; ++block)
        offset += cursor.read<uint32_t>();
    if (cursor.read<uint32_t>() < 16 * segmentCount)
        return {};
    cursor.seek(offset);
    std::vector<Mark> marks;
    for (int64_t index = 0; index < segmentCount; ++index) {
        const auto trigger = cursor.read<double>();
        marks.push_back({index * length, (trigger + cursor.read<double>()) * rateHz});
    }
    return marks;
}

/// A trace that was stopped early, or shifted, is padded to its full length.
void keepValidPoints(ByteCursor& cursor, int64_t start, int64_t count, Channel& channel,
                     Recording& recording) {
    const int64_t first = cursor.readAt<int32_t>(start + 124);
    const int64_t end = cursor.read<int32_t>() + int64_t(1);
    // These count the points of the whole trace, even if only a part of it was sent.
    const bool whole = cursor.read<uint32_t>() == 0 && cursor.read<uint32_t>() <= 1;
    if (!whole || first < 0 || end <= first + 1 || end > count || end - first == count)
        return;
    channel = sliced(channel, {first, end});
    recording.notes.push_back(
        fmt::format("Only points {} to {} are valid, and the rest were left out.", first, end - 1));
}

/// Of a trace that was sent with only every Nth point, some models state the interval from before that. Only
/// points that fill the screen at the stated rate show that it is theirs.
void refuseDoubtfulRate(const Input& input, ByteCursor& cursor, int64_t start, int64_t count, double rateHz) {
    const auto sparsing = cursor.readAt<uint32_t>(start + 136);
    if (sparsing <= 1)
        return;
    const int64_t sent = std::min(count, input.size) / std::max(1U, cursor.readAt<uint32_t>(start + 144));
    // The time for each of ten divisions counts from 1 ps, in steps of 1, 2 and 5.
    const int timeBase = cursor.readAt<uint16_t>(start + 324);
    const int decades = timeBase / 3;
    const double screenSeconds = 1e-11 * std::array{1, 2, 5}[size_t(timeBase % 3)] * std::pow(10, decades);
    if (!(std::abs(double(sent) / rateHz / screenSeconds - 1) < 0.05))
        throw input.needs("rate", fmt::format("was sent with a sparsing factor of {}, so its rate is either "
                                              "{:.7g} Hz or {:.7g} Hz. Give it with --rate.",
                                              sparsing, rateHz / sparsing, rateHz));
}

/// With peak detection, the second array has the least and the greatest value of each few points.
void addPeaks(const Input& input, ByteCursor& cursor, int64_t start, Channel pairs, Recording& recording) {
    const int pointsForEach = cursor.readAt<int16_t>(start + 152);
    const int pointsBefore = cursor.read<int16_t>();
    keepWithin(pairs.source, input.size);
    if (pairs.rateHz) {
        pairs.start = later(pairs.start, pointsBefore / *pairs.rateHz);
        pairs.rateHz = pointsForEach > 0 ? std::optional(*pairs.rateHz / pointsForEach) : std::nullopt;
    }
    double rise = 0;
    forEachBlock(input, sliced(pairs.source, {0, 4096}), [&](std::span<double> values) {
        for (size_t at = 0; at + 1 < values.size(); at += 2)
            rise += values[at + 1] - values[at];
    });
    for (const int place : {0, 1}) {
        Channel& half = recording.channels.emplace_back(pairs);
        half.name += place == 0 ? " min" : " max";
        half.source = everySecond(pairs.source, rise < 0 ? 1 - place : place);
    }
}

} // namespace

bool isLecroy(const Input& input) {
    return descriptorOffset(input) != std::string::npos && input.head.find('\0') < 128;
}

Recording readLecroy(Input& input) {
    const auto start = int64_t(descriptorOffset(input));
    ByteCursor cursor(input.file, start + 16);
    const Template& fields = cursor.text(16).starts_with("LECROY_1") ? firstTemplate : secondTemplate;
    cursor.bigEndian = cursor.readAt<uint16_t>(start + 34) == 0;
    const Encoding encoding{cursor.readAt<uint16_t>(start + 32) == 0 ? NumberType::I8 : NumberType::I16,
                            cursor.bigEndian};
    cursor.seek(start + 36);
    int64_t dataOffset = start;
    for (int block = 0; block < fields.blockCount; ++block)
        dataOffset += cursor.read<uint32_t>();
    const int64_t firstBytes = cursor.read<uint32_t>();
    const int64_t secondBytes = cursor.read<uint32_t>();
    const int64_t count = firstBytes / bytesOf(encoding.type);

    Recording recording{.format = "LeCroy TRC"};
    Channel channel{traceName(cursor, start, fields), "",
                    interleavedSource(input.path, encoding, false, dataOffset, count)};
    const double gain = cursor.readAt<float>(start + fields.gain);
    setLinearScale(channel.source, gain, -cursor.read<float>());
    cursor.seek(start + fields.verticalUnit);
    channel.unit = cursor.text(48);
    const std::string horizontalUnit = lowerCase(cursor.text(48));
    if (horizontalUnit == "s" || horizontalUnit.empty())
        channel.rateHz = 1 / double(cursor.readAt<float>(start + fields.interval));
    else
        recording.warnings.emplace_back("The trace does not run over time, so it has no rate.");
    if (channel.rateHz)
        channel.start = startAt(cursor.read<double>());
    if (channel.rateHz && &fields == &secondTemplate && !input.options.rateHz)
        refuseDoubtfulRate(input, cursor, start, count, *channel.rateHz);
    recording.channels.push_back(channel);
    const bool hasDetails = &fields == &secondTemplate;
    constexpr uint16_t peakDetection = 9;
    const bool hasPeaks =
        hasDetails && secondBytes > 0 && cursor.readAt<uint16_t>(start + 316) == peakDetection;
    channel.source.extents = {{dataOffset + firstBytes, secondBytes / bytesOf(encoding.type)}};
    // The floor of an extrema trace, or the imaginary part of an FFT.
    if (secondBytes == firstBytes && !hasPeaks) {
        channel.name += " second array";
        recording.channels.push_back(channel);
    }
    for (Channel& each : recording.channels)
        if (const int64_t found = keepWithin(each.source, input.size); found < count)
            recording.warnings.push_back(cutShortWarning(found, count));
    const int64_t segmentCount = cursor.readAt<uint32_t>(start + fields.segmentCount);
    if (segmentCount >= 2 && segmentCount <= std::min(count, limits::objects)) {
        std::vector<Mark> marks;
        if (channel.rateHz && !input.options.keepRows)
            marks = triggerMarks(cursor, start, fields, segmentCount, count / segmentCount, *channel.rateHz);
        placeSegments(marks, segmentCount, count / segmentCount, recording);
    } else if (hasDetails) {
        for (Channel& each : recording.channels)
            keepValidPoints(cursor, start, count, each, recording);
    }
    if (hasPeaks)
        addPeaks(input, cursor, start, channel, recording);
    if (hasDetails) {
        cursor.seek(start + 76);
        addScalar(recording, "instrument", cursor.text(16));
    }
    return recording;
}

} // namespace sidelobe::io
