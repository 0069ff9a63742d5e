#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/scalars.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"

// Follows "Binary Data (.bin) Format" in the user's guides of Keysight's oscilloscopes. Rigol copied it.

namespace sidelobe::io {
namespace {

constexpr uint32_t secondsUnit = 2;

struct Waveform {
    int64_t headerBytes = 0;
    uint32_t bufferCount = 0;
    double displaySeconds = 0;
    double increment = 0;
    double origin = 0; ///< the time from the trigger to the first point
    uint32_t xUnit = 0;
    std::string unit;
    std::string label;
    std::string instrument; ///< its model and serial number
};

Waveform readWaveformHeader(ByteCursor& cursor) {
    constexpr std::array units{"", "V", "s", "", "A", "dB", "Hz"};
    const int64_t start = cursor.position();
    Waveform waveform{.headerBytes = cursor.read<uint32_t>(),
                      .bufferCount = cursor.readAt<uint32_t>(start + 8),
                      .displaySeconds = cursor.readAt<float>(start + 20),
                      .increment = cursor.readAt<double>(start + 32),
                      .origin = cursor.readAt<double>(start + 40),
                      .xUnit = cursor.readAt<uint32_t>(start + 48)};
    const auto yUnit = cursor.read<uint32_t>();
    waveform.unit = yUnit < units.size() ? units[yUnit] : "";
    cursor.seek(start + 88);
    waveform.instrument = cursor.text(24);
    waveform.label = cursor.text(16);
    if (const uint32_t segment = waveform.headerBytes >= 140 ? cursor.readAt<uint32_t>(start + 136) : 0;
        segment > 1)
        waveform.label += fmt::format(" segment {}", segment);
    cursor.seek(start + std::max<int64_t>(waveform.headerBytes, 128));
    return waveform;
}

void readBuffer(const Input& input, ByteCursor& cursor, const Waveform& waveform, Recording& recording) {
    const int64_t start = cursor.position();
    const int64_t headerBytes = std::max<uint32_t>(cursor.read<uint32_t>(), 12);
    const auto kind = cursor.read<uint16_t>();
    const auto pointBytes = cursor.read<uint16_t>();
    const int64_t bytes = input.head.compare(2, 2, "03") == 0 ? cursor.readSize() : cursor.read<uint32_t>();
    cursor.seek(start + headerBytes);
    if (pointBytes != 1 && pointBytes != 2 && pointBytes != 4)
        throw input.error("is damaged: a waveform has {} bytes a point.", pointBytes);

    // Logic traces hold a bit for each line, and Keysight's histograms hold counts.
    NumberType type = kind == 4 && input.head.starts_with("AG") ? NumberType::I32 : NumberType::F32;
    if (pointBytes < 4)
        type = pointBytes == 1 ? NumberType::U8 : NumberType::U16;
    const bool analogue = kind <= 3 && pointBytes == 4;
    Channel channel{waveform.label + (kind == 2   ? " max"
                                      : kind == 3 ? " min"
                                                  : ""),
                    analogue ? waveform.unit : "",
                    interleavedSource(input.path, {type}, false, cursor.position(), bytes / pointBytes)};
    if (waveform.xUnit != secondsUnit && waveform.xUnit != 0)
        recording.warnings.push_back(
            fmt::format("\"{}\" does not run over time, so it has no rate.", channel.name));
    else if (waveform.increment > 0)
        channel.rateHz = 1 / waveform.increment;
    // Rigol writes the time from the first point to the trigger.
    if (channel.rateHz)
        channel.start = startAt(input.head.starts_with("RG") ? -waveform.origin : waveform.origin);
    keepWithin(channel.source, input.size);
    recording.channels.push_back(std::move(channel));
    input.checkChannelCount(std::ssize(recording.channels));
    cursor.skip(uint64_t(bytes));
}

/// Some firmware of the MSO5074 writes a whole file for each channel, one after another, with bare converter
/// counts and a header that is the same whatever they are.
Recording readUncalibrated(const Input& input, const Waveform& waveform) {
    constexpr int64_t overheadBytes = 168;
    int channelCount = 4;
    const auto isRepeated = [&] {
        return input.size % channelCount == 0 &&
               bytesAt(input.file, input.size / channelCount, 12) == input.head.substr(0, 12);
    };
    while (channelCount > 1 && !isRepeated())
        --channelCount;
    const int64_t partBytes = input.size / channelCount;
    Recording recording{.format = "Rigol BIN"};
    recording.warnings.emplace_back(
        "This firmware saves no scale and no rate. The values are converter counts, "
        "and the rate supposes that the record spans the screen: check it.");
    for (int index = 0; index < channelCount; ++index) {
        const int64_t count = partBytes - overheadBytes;
        recording.channels.push_back(
            {"", "counts",
             interleavedSource(input.path, {NumberType::U8}, false, index * partBytes + overheadBytes, count),
             double(count) / waveform.displaySeconds});
        recording.channels.back().unscaled = true;
    }
    return recording;
}

} // namespace

bool isKeysightBin(const Input& input) {
    for (const char* magic : {"AG01", "AG03", "AG10", "RG01", "RG03"})
        if (input.head.starts_with(magic) && input.head.find('\0') < 16)
            return true;
    return false;
}

Recording readKeysightBin(Input& input) {
    const bool rigol = input.head.starts_with("RG");
    Recording recording{.format = rigol ? "Rigol BIN" : "Keysight BIN"};
    ByteCursor cursor(input.file, 4);
    const int64_t declaredBytes =
        input.head.compare(2, 2, "03") == 0 ? cursor.readSize() : cursor.read<uint32_t>();
    try {
        for (auto left = cursor.read<uint32_t>(); left > 0; --left) {
            const Waveform waveform = readWaveformHeader(cursor);
            if (rigol && waveform.headerBytes == 144 && declaredBytes == 4168 &&
                float(waveform.increment) == 1e-12F)
                return readUncalibrated(input, waveform);
            if (recording.scalars.empty())
                addScalar(recording, "instrument", waveform.instrument);
            for (uint32_t buffer = 0; buffer < waveform.bufferCount; ++buffer)
                readBuffer(input, cursor, waveform, recording);
        }
    } catch (const CutShort&) {
        recording.warnings.emplace_back("The file is cut short. What it holds was read.");
    }
    return recording;
}

} // namespace sidelobe::io
