#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/iq.h"
#include "core/io/support/scalars.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"

// Each family of Rigol's has a layout of its own. These two are as the RigolWFM project describes them, and
// agree with the oscilloscopes' own CSV files.

namespace sidelobe::io {
namespace {

using namespace std::string_view_literals;

constexpr double codesInADivision = 25;

Error unknownFamily(const Input& input, std::string_view family) {
    return input.error(
        "is a Rigol WFM file {}. Sidelobe reads those of the DS1000E, DS1000D and DS2000. Save the "
        "trace as CSV or BIN, or convert it with RigolWFM.",
        family);
}

Recording readDs1000e(const Input& input) {
    ByteCursor cursor(input.file);
    const int64_t rollStop = cursor.readAt<uint32_t>(20);
    const int64_t firstDepth = cursor.readAt<uint32_t>(28);
    const int64_t secondDepth = cursor.readAt<uint32_t>(232);
    const std::array depths{cursor.readAt<uint8_t>(49) != 0 ? firstDepth : 0, cursor.readAt<uint8_t>(73) == 0
                                                                                  ? 0
                                                                              : secondDepth > 0 ? secondDepth
                                                                                                : firstDepth};
    const bool logic = cursor.readAt<uint8_t>(120) % 2 == 1;
    // Early firmware has a shorter header. The DS1000C has the same signature, so the sizes must add up.
    int64_t offset = input.size - depths[0] - depths[1] - (logic ? 2 * firstDepth : 0);
    if (offset != 272 && offset != 276)
        throw unknownFamily(input, "that is cut short, or of a family such as the DS1000C");

    Recording recording{.format = "Rigol WFM, DS1000E"};
    const bool alternates = cursor.readAt<uint8_t>(142) == 4;
    for (size_t index = 0; index < depths.size(); offset += depths[index++]) {
        if (depths[index] == 0)
            continue;
        // In roll mode, the end of the memory has not been filled yet.
        const int64_t count = std::max<int64_t>(0, depths[index] - (rollStop > 0 ? rollStop + 2 : 0));
        Channel& channel = recording.channels.emplace_back(
            Channel{fmt::format("CH{}", index + 1), "V",
                    interleavedSource(input.path, {NumberType::U8}, false, offset, count)});
        const auto settings = int64_t(34 + 24 * index);
        const double probe = cursor.readAt<float>(settings + 10);
        // Codes fall as the voltage rises.
        channel.source.gain = -1e-6 * cursor.readAt<int32_t>(settings + 18) * probe / codesInADivision;
        channel.source.zero = 125 - cursor.read<int16_t>();
        if (cursor.readAt<uint8_t>(settings + 16) != 0)
            markUnscaled(channel, "was inverted on the screen, which may or may not be in the file",
                         recording);
        const int64_t timeBase = index == 1 && alternates ? 236 : 84;
        channel.rateHz = cursor.readAt<float>(timeBase + 16);
        channel.start = startAt(1e-12 * double(cursor.readAt<int64_t>(timeBase + 28)) -
                                double(depths[index]) / 2 / *channel.rateHz);
    }
    if (logic)
        recording.warnings.emplace_back("The logic lines were left out.");
    return recording;
}

Recording readDs2000(Input& input) {
    ByteCursor cursor(input.file, 4);
    Recording recording{.format = "Rigol WFM, DS2000"};
    addScalar(recording, "serial number", cursor.text(20));
    addScalar(recording, "firmware", cursor.text(20));
    // A lone channel also takes the other's memory, for every second sample.
    const bool woven = cursor.readAt<uint8_t>(65) % 2 == 1;
    const double rateHz = cursor.readAt<float>(96);
    const double middleSeconds = 1e-12 * double(cursor.readAt<int64_t>(112));
    const int64_t depth = cursor.readAt<uint32_t>(244);
    const int64_t skipped = cursor.read<uint32_t>();
    const int64_t length = cursor.read<uint32_t>() / (woven ? 2 : 1);
    const auto memoryOf = [&](int index) {
        const int64_t offset = cursor.readAt<uint32_t>(68 + 4 * index);
        SampleSource source =
            interleavedSource(input.path, {NumberType::U8}, false, offset + skipped, length);
        if (offset == 0)
            throw input.error("is damaged: the samples of a channel that is on lie nowhere.");
        if (const int64_t found = keepWithin(source, input.size); found < length)
            recording.warnings.push_back(cutShortWarning(found, length));
        return source;
    };
    for (int index = 0; index < 2; ++index) {
        const int64_t settings = 120 + 28 * index;
        const auto enabled = cursor.readAt<uint8_t>(settings);
        if (enabled == 0)
            continue;
        SampleSource source = memoryOf(woven ? 0 : index);
        if (woven) {
            const SampleSource pairs = complexSource(input, source, memoryOf(1));
            const SampleSource packed = joined(input, {&pairs, 1});
            source = interleavedSource(packed.path, packed.encoding, false, packed.extents[0].byteOffset,
                                       2 * packed.sampleCount());
        }
        // Newer firmware marks a channel with another number, and has these two the other way round.
        const auto unit = cursor.readAt<uint8_t>(settings + (enabled == 1 ? 17 : 16));
        const bool inverted = cursor.readAt<uint8_t>(settings + (enabled == 1 ? 16 : 17)) == 1;
        const double slope = cursor.readAt<float>(settings + 8) / codesInADivision * (inverted ? -1 : 1);
        setLinearScale(source, slope, -cursor.read<float>());
        source.zero += 127;
        constexpr std::array units{"W", "A", "V"};
        recording.channels.push_back(
            {.name = fmt::format("CH{}", index + 1),
             .unit = unit < units.size() ? units[unit] : "",
             .source = source,
             .rateHz = rateHz,
             .start = startAt(middleSeconds + (double(skipped) - double(depth) / 2) / rateHz)});
    }
    return recording;
}

} // namespace

bool isRigolWfm(const Input& input) {
    const std::string_view start = std::string_view(input.head).substr(0, 4);
    return start == "\xa5\xa5\0\0"sv || start == "\xa5\xa5\x38\0"sv || start == "\x01\xff\xff\xff" ||
           (input.extension == "wfm" &&
            (start.starts_with("\xa5\xa5") || start.starts_with("\xa1\xa5") || start == "\2\0\0\0"sv));
}

Recording readRigolWfm(Input& input) {
    const std::string_view head = input.head;
    if (head.starts_with("\xa5\xa5\0\0"sv))
        return readDs1000e(input);
    if (!head.starts_with("\xa5\xa5\x38\0"sv))
        throw unknownFamily(input, head[0] == 1 ? "of the DS1000Z"
                                                : "of a family such as the DS1000B, DS1000C or DHO");
    // The serial number starts with the family.
    if (head.substr(4, 3) != "DS2" && head.substr(4, 3) != "MS2")
        throw unknownFamily(input, "of a family such as the DS4000 or DS6000");
    return readDs2000(input);
}

} // namespace sidelobe::io
