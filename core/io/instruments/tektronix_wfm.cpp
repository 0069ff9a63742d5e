#include "core/base/text.h"
#include "core/io/instruments/sequence.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/limits.h"
#include "core/io/support/scalars.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"

// Follows Tektronix's "Reference Waveform File Format", and for the metadata at the end its tm_data_types.

namespace sidelobe::io {
namespace {

/// Where the parts of the header lie.
struct Version {
    int64_t vertical;
    int64_t horizontal;
    int64_t update; ///< the first frame's trigger, which its curve's offsets follow
};

constexpr std::array<Version, 3> versions{{{166, 478, 766}, {168, 480, 768}, {168, 488, 784}}};
constexpr int64_t updateBytes = 24;
constexpr int64_t curveBytes = 30;
constexpr uint32_t vectorType = 2;
constexpr uint32_t digitalType = 6;

/// Each entry is a name, a type and a value.
void readMetadata(const Input& input, ByteCursor& cursor, int64_t curveEnd, Recording& recording) {
    constexpr std::string_view mark = "tekmeta!";
    const size_t found = bytesAt(input.file, curveEnd, 64).find(mark);
    if (found == std::string::npos)
        return;
    try {
        cursor.seek(curveEnd + int64_t(found + mark.size()));
        for (uint32_t left = std::min(cursor.read<uint32_t>(), uint32_t(limits::scalars)); left > 0; --left) {
            const std::string name = cursor.text(cursor.read<uint32_t>());
            switch (cursor.read<uint8_t>()) {
            case 1: addScalar(recording, name, cursor.text(cursor.read<uint32_t>())); break;
            case 2: addScalar(recording, name, cursor.read<int32_t>()); break;
            case 3: addScalar(recording, name, cursor.read<double>()); break;
            case 4: addScalar(recording, name, cursor.read<uint32_t>()); break;
            default: return;
            }
        }
    } catch (const CutShort&) {
        recording.warnings.emplace_back("The file is cut short within its metadata.");
    }
}

NumberType storedType(const Input& input, uint32_t format, int pointBytes) {
    using enum NumberType;
    constexpr std::array types{I16, I32, U32, U64, F32, F64, U8, I8};
    if (format >= types.size() || bytesOf(types[format]) != pointBytes)
        throw input.error(
            "is a Tektronix WFM file with points of format {} in {} byte(s), which cannot be read. "
            "Save the trace as CSV or MAT.",
            format, pointBytes);
    return types[format];
}

/// The frames of a FastFrame set have their triggers after the header.
std::vector<Mark> frameMarks(ByteCursor& cursor, const Version& version, int64_t frameCount, int64_t length,
                             double rateHz) {
    std::vector<Mark> marks;
    int64_t firstSecond = 0;
    for (int64_t frame = 0; frame < frameCount; ++frame) {
        const int64_t at = version.update + frame * updateBytes + (frame > 0 ? curveBytes : 0);
        const auto fraction = cursor.readAt<double>(at + 12);
        const int64_t second = cursor.read<int32_t>();
        firstSecond = frame == 0 ? second : firstSecond;
        marks.push_back({frame * length, (double(second - firstSecond) + fraction) * rateHz});
    }
    return marks;
}

/// Two numbers make a point: I and Q if the metadata has a centre, or else the least and the greatest value.
void addPoints(const Channel& channel, const std::vector<Extent>& frames, bool pairs, Recording& recording) {
    const auto center = std::ranges::find(recording.scalars, "IQ_centerFrequency", &Scalar::name);
    const bool iq = center != recording.scalars.end();
    for (int place = 0; place < (pairs && !iq ? 2 : 1); ++place) {
        Channel& own = recording.channels.emplace_back(channel);
        if (iq || pairs) {
            own.source = iq ? pairsAsIq(channel.source) : everySecond(channel.source, place);
            own.rateHz = channel.rateHz ? std::optional(*channel.rateHz / 2) : std::nullopt;
            own.centerHz = iq ? center->number : std::nullopt;
            own.name += iq ? "" : place == 0 ? " min" : " max";
        }
        own.source.extents = frames;
        for (Extent& frame : own.source.extents)
            frame = {frame.byteOffset + place * channel.source.strideBytes,
                     frame.sampleCount / (iq || pairs ? 2 : 1)};
    }
}

} // namespace

bool isTektronixWfm(const Input& input) {
    return input.head.starts_with("\x0f\x0f:WFM#") || input.head.starts_with("\xf0\xf0:WFM#");
}

Recording readTektronixWfm(Input& input) {
    ByteCursor cursor(input.file, 3);
    cursor.bigEndian = input.head[0] != '\x0f';
    const std::string name = cursor.text(7);
    if (name < "WFM#001" || name > "WFM#003" || name.size() != 7)
        throw input.error("is a Tektronix WFM file of a version whose layout Sidelobe does not know. Save "
                          "the trace as CSV or MAT.");
    const Version& version = versions.at(size_t(name.back() - '1'));
    const auto dataType = cursor.readAt<uint32_t>(122);
    const auto storage = cursor.readAt<uint32_t>(version.vertical + 76);
    if ((dataType != vectorType && dataType != digitalType) || (dataType == vectorType && storage > 1))
        throw input.error(
            "is a Tektronix WFM file with a histogram, a pixel map or a measurement, and no trace.");
    const int pointBytes = cursor.readAt<uint8_t>(15);
    const int64_t bufferOffset = cursor.read<uint32_t>();
    const bool digital = dataType == digitalType && pointBytes == 1;
    const NumberType type =
        digital ? NumberType::U8
                : storedType(input, cursor.readAt<uint32_t>(version.vertical + 72), pointBytes);

    // Points for the interpolation on the screen lie before and after the trace.
    const int64_t first = cursor.readAt<uint32_t>(version.update + updateBytes + 14);
    const int64_t length = std::max<int64_t>(0, cursor.read<uint32_t>() - first) / pointBytes;
    const int64_t bufferBytes = std::max<int64_t>(cursor.readAt<uint32_t>(version.update + updateBytes + 26),
                                                  first + length * pointBytes);
    const int64_t storedFrames = cursor.readAt<uint32_t>(72) + int64_t(1);
    if (storedFrames > 5 * limits::objects || (storedFrames - 1) * (updateBytes + curveBytes) > input.size)
        throw input.error("is damaged, or has more frames than the limit of {}.", 5 * limits::objects);
    Recording recording{.format = "Tektronix " + name};
    const bool summary = storedFrames > 1 && name != "WFM#001" && cursor.readAt<uint16_t>(154) != 0;
    if (summary)
        recording.notes.emplace_back("The last frame only sums up the others, and was left out.");
    readMetadata(input, cursor, bufferOffset + storedFrames * bufferBytes, recording);

    cursor.seek(40);
    Channel channel{cursor.text(32), "",
                    interleavedSource(input.path, {type, cursor.bigEndian}, false, 0, 0)};
    SampleSource frames = channel.source;
    frames.extents.clear();
    for (int64_t frame = 0; frame < storedFrames - summary; ++frame)
        frames.extents.push_back({bufferOffset + frame * bufferBytes + first, length});
    const int64_t frameCount = std::ssize(frames.extents);
    if (const int64_t found = keepWithin(frames, input.size); found < frameCount * length)
        recording.warnings.push_back(cutShortWarning(found, frameCount * length));
    if (!digital) {
        const auto slope = cursor.readAt<double>(version.vertical);
        setLinearScale(channel.source, slope, cursor.read<double>());
        cursor.skip(4);
        channel.unit = cursor.text(20);
    }
    const auto interval = cursor.readAt<double>(version.horizontal);
    const auto startSeconds = cursor.read<double>();
    cursor.skip(4);
    if (const std::string unit = lowerCase(cursor.text(20));
        (unit.empty() || unit.starts_with('s')) && interval > 0) {
        channel.rateHz = 1 / interval;
        channel.start = startAt(startSeconds);
    } else {
        recording.warnings.emplace_back("The trace does not run over time, so it has no rate.");
    }
    addPoints(channel, frames.extents, !digital && storage == 1, recording);
    if (frameCount > 1) {
        const Channel& added = recording.channels[0];
        const int64_t samples = length * pointBytes / added.source.strideBytes;
        placeSegments(added.rateHz && !input.options.keepRows
                          ? frameMarks(cursor, version, frameCount, samples, *added.rateHz)
                          : std::vector<Mark>(),
                      frameCount, samples, recording);
    }
    return recording;
}

} // namespace sidelobe::io
