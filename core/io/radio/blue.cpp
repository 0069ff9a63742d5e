#include "core/base/text.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/limits.h"
#include "core/io/support/names.h"
#include "core/io/support/scalars.h"
#include "core/io/time/clock.h"

#include <cmath>

// Follows the "BLUE File Format" of X-Midas and NeXtMidas, types 1000 and 2000.

namespace sidelobe::io {
namespace {

constexpr int64_t headerBytes = 512;

std::optional<NumberType> typeLettered(char letter) {
    using enum NumberType;
    static const std::map<char, NumberType> types{{'B', I8},  {'O', U8},  {'I', I16}, {'U', U16}, {'L', I32},
                                                  {'V', U32}, {'X', I64}, {'F', F32}, {'D', F64}};
    return types.contains(letter) ? std::optional(types.at(letter)) : std::nullopt;
}

/// The numbers in one element; 0 if unknown.
int countLettered(char letter) {
    static const std::map<char, int> counts{{'S', 1}, {'C', 2},  {'V', 3},  {'Q', 4},
                                            {'M', 9}, {'X', 10}, {'T', 16}, {'A', 32}};
    return counts.contains(letter) ? counts.at(letter) : letter >= '1' && letter <= '9' ? letter - '0' : 0;
}

void addKeyword(const std::string& name, std::string_view text, Recording& recording) {
    if (const auto number = parseNumber(trimmed(text)))
        addScalar(recording, name, *number);
    else
        addScalar(recording, name, text);
}

/// The header has some as NAME=VALUE, and the extended header the rest.
void readKeywords(const Input& input, ByteCursor& cursor, Recording& recording) {
    const uint32_t mainBytes = std::min(cursor.readAt<uint32_t>(160), 92U);
    std::string main(cursor.bytes(mainBytes));
    std::ranges::replace(main, '\0', '\n');
    for (const std::string_view line : linesOf(main))
        if (const size_t mark = line.find('='); mark != std::string_view::npos)
            addKeyword(std::string(line.substr(0, mark)), line.substr(mark + 1), recording);

    int64_t at = headerBytes * cursor.readAt<uint32_t>(24);
    const int64_t end = std::min(input.size, at + cursor.read<uint32_t>());
    for (int64_t count = 0; at > 0 && at + 8 <= end && count < limits::objects; ++count) {
        const int64_t length = cursor.readAt<uint32_t>(at);
        const int64_t valueBytes = length - cursor.read<uint16_t>();
        const int64_t nameBytes = cursor.read<uint8_t>();
        const char letter = cursor.read<char>();
        if (length < 8 || valueBytes < 0 || at + 8 + valueBytes + nameBytes > end)
            break;
        cursor.skip(uint64_t(valueBytes));
        const std::string name = cursor.text(uint64_t(nameBytes));
        cursor.seek(at + 8);
        if (const auto type = typeLettered(letter); type && valueBytes == bytesOf(*type))
            addScalar(recording, name, withStoredType(*type, [&]<class Stored>(Stored) {
                          return double(valueOf(cursor.read<Stored>()));
                      }));
        else if (letter == 'A')
            addKeyword(name, cursor.text(uint64_t(std::min<int64_t>(valueBytes, 256))), recording);
        at += length;
    }
}

std::optional<double> keyword(const Recording& recording, std::string_view names) {
    for (const Scalar& scalar : recording.scalars)
        if (scalar.number && isOneOf(scalar.name, names))
            return scalar.number;
    return std::nullopt;
}

struct Axis {
    double start = 0;
    double step = 0;
    uint32_t unit = 0;

    /// The unit is seconds, or none.
    bool isTime() const { return unit <= 1 && step > 0; }
};

Axis axisAt(ByteCursor& cursor, int64_t offset) {
    return {cursor.readAt<double>(offset), cursor.read<double>(), cursor.read<uint32_t>()};
}

FileRange findData(Input& input, ByteCursor& cursor, Recording& recording) {
    FileRange data{input.path};
    if (cursor.readAt<uint32_t>(12) != 0) {
        const auto detached = fileBeside(input, "det");
        if (!detached)
            throw input.error(
                "is a BLUE header whose samples lie in another file. Put that beside it as {}.det.",
                toUtf8(input.path.stem()));
        data.path = *detached;
        recording.files.push_back(absolutePath(*detached));
    }
    const auto size = double(input.files.open(data.path).size());
    const auto offset = cursor.readAt<double>(32);
    const auto bytes = cursor.read<double>();
    if (std::isnan(offset) || std::isnan(bytes) || offset < 0 || offset > size || bytes < 0)
        throw input.error("is cut short or damaged: its samples start outside the file.");
    if (offset + bytes > size)
        recording.warnings.emplace_back("The file is cut short. What it holds was read.");
    data.offset = int64_t(offset);
    data.bytes = int64_t(std::min(bytes, size - offset));
    return data;
}

} // namespace

bool isBlue(const Input& input) {
    return input.head.starts_with("BLUEEEEI") || input.head.starts_with("BLUEIEEE");
}

Recording readBlue(Input& input) {
    ByteCursor cursor(input.file, headerBytes);
    cursor.bigEndian = input.head[4] == 'I';
    const auto kind = cursor.readAt<uint32_t>(48);
    const std::string letters(cursor.bytes(2));
    const auto type = typeLettered(letters[1]);
    const std::string_view order = std::string_view(input.head).substr(8, 4);
    if (kind < 1000 || kind >= 3000 || !type || countLettered(letters[0]) == 0 ||
        (order != "EEEI" && order != "IEEE"))
        throw input.error(
            "is a Midas BLUE file of type {} and format {} in {}, which Sidelobe does not read. Convert it "
            "to type 1000 with a format such as SF or CI.",
            kind, labelFromBytes(letters), labelFromBytes(order));
    Recording recording{.format = fmt::format("Midas BLUE, type {}, {}", kind, letters)};
    const FileRange data = findData(input, cursor, recording);
    readKeywords(input, cursor, recording);

    const bool complex = letters[0] == 'C';
    int64_t columns = complex ? 1 : countLettered(letters[0]);
    Axis axis = axisAt(cursor, 256);
    if (kind >= 2000) {
        const int64_t frameLength = std::max(cursor.readAt<uint32_t>(276), 1U);
        const Axis frames = axisAt(cursor, 280);
        if (axis.unit == 1 && axis.step > 0) {
            // Frames of time follow each other.
            if (frames.unit == 1 && std::abs(frames.step / axis.step - double(frameLength)) > 0.5)
                recording.warnings.push_back(fmt::format("The file has frames of {} samples, one every {}. "
                                                         "They are joined, without the time between them.",
                                                         frameLength, formatSeconds(frames.step)));
        } else {
            columns *= frameLength;
            axis = frames;
            recording.notes.emplace_back("Each place in a frame is a channel.");
        }
    }
    input.checkChannelCount(columns);
    const int64_t count = data.bytes / (columns * (complex ? 2 : 1) * bytesOf(*type));
    // The time code counts seconds from 1950.
    const auto timeCode = cursor.readAt<double>(56);
    const auto origin =
        timeCode == 0 ? StartTime()
                      : later(dateAt(-631'152'000, timeCode), keyword(recording, "TC_PREC").value_or(0));
    if (!axis.isTime())
        recording.warnings.emplace_back("The samples do not run over time, so they have no rate.");
    for (int index = 0; index < columns; ++index) {
        Channel& channel = recording.channels.emplace_back(
            Channel{.source = interleavedSource(data.path, {*type, order == "IEEE"}, complex, data.offset,
                                                count, index, int(columns))});
        channel.source.zero = letters[1] == 'O' ? 128 : 0;
        if (std::string_view("BOIL").find(letters[1]) != std::string_view::npos) {
            channel.fullScale = std::ldexp(1, 8 * bytesOf(*type) - 1);
            channel.clipLevel = *channel.fullScale - 1;
        }
        if (axis.isTime()) {
            channel.rateHz = 1 / axis.step;
            channel.start = later(origin, axis.start);
        }
        if (complex)
            channel.centerHz = keyword(recording, "RF_FREQ COL_RF");
    }
    return recording;
}

} // namespace sidelobe::io
