#include "core/base/text.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/sources.h"
#include "core/io/time/clock.h"

// An ISF file is the oscilloscope's answer to WFMOutpre? and CURVe?, as its programmer manual describes them.

namespace sidelobe::io {
namespace {

/// The settings before a curve, in lower case. Keywords may be shortened, so they are found by their start.
struct Preamble {
    std::map<std::string, std::string> values;

    std::string text(const std::string& shortKeyword) const {
        const auto found = values.lower_bound(shortKeyword);
        return found != values.end() && found->first.starts_with(shortKeyword) ? found->second : "";
    }
    bool is(const std::string& shortKeyword, std::string_view start) const {
        return lowerCase(text(shortKeyword)).starts_with(start);
    }
    double number(const std::string& shortKeyword, double otherwise) const {
        return parseNumber(text(shortKeyword)).value_or(otherwise);
    }
};

/// Reads up to one of the `ends` outside quotes, and past it.
std::string takeUntil(const Input& input, ByteCursor& cursor, std::string_view ends) {
    constexpr size_t longest = 4096;
    std::string text;
    for (bool quoted = false; cursor.remaining() > 0;) {
        const char letter = cursor.read<char>();
        if (letter == '"')
            quoted = !quoted;
        else if (!quoted && ends.find(letter) != std::string_view::npos)
            break;
        else if (text += letter; text.size() > longest)
            throw input.error("is damaged: a setting at byte {} has no end.", cursor.position());
    }
    return text;
}

/// Returns false if no curve follows.
bool readPreamble(const Input& input, ByteCursor& cursor, Preamble& preamble) {
    constexpr int mostSettings = 1000;
    for (int count = 0; count < mostSettings && cursor.remaining() > 0; ++count) {
        const std::string path = lowerCase(trimmed(takeUntil(input, cursor, " ")));
        const std::string keyword = path.substr(path.rfind(':') + 1);
        if (keyword.ends_with("curv") || keyword.ends_with("curve"))
            return true;
        if (!keyword.empty())
            preamble.values[keyword] = trimmed(takeUntil(input, cursor, ";\n"));
    }
    return false;
}

Encoding encodingOf(const Input& input, const Preamble& preamble) {
    using enum NumberType;
    const double bytes = preamble.number("byt_n", preamble.number("bit_n", 8) / 8);
    const bool floats = preamble.is("bn_f", "fp");
    const auto types =
        preamble.is("bn_f", "rp") ? std::array{U8, U16, U32, U64} : std::array{I8, I16, I32, I64};
    for (const NumberType type : floats ? std::array{F32, F64, F32, F64} : types)
        if (bytesOf(type) == bytes)
            return {type, !preamble.is("byt_o", "lsb")};
    throw input.error("has points of {} bytes, which cannot be read.", bytes);
}

SampleSource readCurve(Input& input, ByteCursor& cursor, const Preamble& preamble, Recording& recording) {
    if (preamble.is("enc", "asc")) {
        ValueWriter writer(input);
        while (const auto value = parseNumber(takeUntil(input, cursor, ",;\n")))
            writer.add(*value);
        if (double(writer.count()) < preamble.number("nr_p", 0))
            recording.warnings.emplace_back("The file is cut short. What it holds was read.");
        const FileRange range = writer.finish();
        return interleavedSource(range.path, {NumberType::F64}, false, range.offset, writer.count());
    }
    // A block of IEEE 488.2: #, the number of digits, the length in that many digits, and the bytes.
    takeUntil(input, cursor, "#");
    const int digits = cursor.read<char>() - '0';
    const auto length =
        digits > 0 && digits <= 9 ? parseNumber(cursor.bytes(uint64_t(digits))) : std::nullopt;
    if (digits != 0 && (length < 0 || length > 1e9))
        throw input.error("is damaged: its curve has no valid length.");
    const int64_t bytes = digits == 0 ? cursor.remaining() : int64_t(*length);
    const Encoding encoding = encodingOf(input, preamble);
    const int64_t count = bytes / bytesOf(encoding.type);
    SampleSource source = interleavedSource(input.path, encoding, false, cursor.position(), count);
    if (const int64_t found = keepWithin(source, input.size); found < count)
        recording.warnings.push_back(cutShortWarning(found, count));
    cursor.skip(uint64_t(std::min(bytes, cursor.remaining())));
    return source;
}

void addCurve(const Preamble& preamble, const SampleSource& source, Recording& recording) {
    const std::string description = preamble.text("wfi");
    Channel channel{description.substr(0, description.find(',')), preamble.text("yun"), source};
    const double slope = preamble.number("ymu", 1);
    setLinearScale(channel.source, slope, preamble.number("yze", 0));
    channel.source.zero += preamble.number("yof", 0);
    const double interval = preamble.number("xin", 0);
    if (!preamble.is("xun", "s") && !preamble.text("xun").empty())
        recording.warnings.push_back(
            fmt::format("\"{}\" does not run over time, so it has no rate.", channel.name));
    else if (interval > 0)
        channel.rateHz = 1 / interval;
    if (channel.rateHz)
        channel.start = startAt(preamble.number("xze", 0) - preamble.number("pt_o", 0) * interval);
    if (!preamble.is("pt_f", "env")) {
        recording.channels.push_back(channel);
        return;
    }
    // Peak detection gives the least and the greatest value of each two intervals.
    for (const int place : {0, 1}) {
        Channel& half = recording.channels.emplace_back(channel);
        half.name += place == 0 ? " min" : " max";
        half.rateHz = channel.rateHz.value_or(0) / 2;
        half.source = everySecond(channel.source, place);
    }
}

} // namespace

bool isTektronixIsf(const Input& input) {
    const std::string start = lowerCase(input.head.substr(0, 8));
    return start.starts_with(":wfm") ||
           (input.extension == "isf" && lowerCase(input.head).find("curv") != std::string::npos);
}

Recording readTektronixIsf(Input& input) {
    Recording recording{.format = "Tektronix ISF"};
    ByteCursor cursor(input.file);
    // A file with all the channels has a preamble and a curve for each.
    do {
        Preamble preamble;
        if (!readPreamble(input, cursor, preamble))
            break;
        addCurve(preamble, readCurve(input, cursor, preamble, recording), recording);
        input.checkChannelCount(std::ssize(recording.channels));
    } while (lowerCase(bytesAt(input.file, cursor.position(), 8)).find(":wfm") != std::string::npos);
    if (recording.channels.empty())
        throw input.error("is cut short or damaged: it has no :CURVE.");
    return recording;
}

} // namespace sidelobe::io
