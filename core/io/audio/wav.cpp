#include "core/base/text.h"
#include "core/io/audio/coded_audio.h"
#include "core/io/audio/wav_chunks.h"
#include "core/io/description.h"
#include "core/io/radio/file_names.h"
#include "core/io/readers.h"
#include "core/io/support/byte_cursor.h"
#include "core/io/support/iq.h"

namespace sidelobe::io {
namespace {

constexpr int integerTag = 1;
constexpr int floatTag = 3;
constexpr int extensibleTag = 0xfffe;

struct WavFormat {
    int tag = 0;
    int channels = 0;
    double rateHz = 0;
    int frameBytes = 0;
    int validBits = 0;
};

WavFormat parseFormat(const WavChunks& chunks) {
    const auto word = [&](size_t at) { return numberAt<uint16_t>(&chunks.format[at], chunks.bigEndian); };
    const auto longWord = [&](size_t at) { return numberAt<uint32_t>(&chunks.format[at], chunks.bigEndian); };
    WavFormat format{word(0), word(2), double(longWord(4)), word(12), word(14)};
    // Some writers give the size of one channel's sample, or none.
    if (format.frameBytes * 8 < format.validBits * int64_t(format.channels) && format.validBits <= 64)
        format.frameBytes = (format.validBits + 7) / 8 * format.channels;
    if (format.tag == extensibleTag && chunks.format.size() >= 40) {
        format.validBits = word(18) > 0 ? word(18) : format.validBits;
        const uint32_t subformat = longWord(24);
        format.tag = int(subformat > 0xffff ? subformat >> 16 : subformat);
    }
    return format;
}

NumberType storedType(const Input& input, const WavFormat& format) {
    using enum NumberType;
    for (const NumberType type : {U8, I16, I24, I32, I64, F32, F64})
        if (isFloat(type) == (format.tag == floatTag) && bytesOf(type) * format.channels == format.frameBytes)
            return type;
    throw input.error(
        "has {} channel(s) of {} bits in {} bytes, which is not a sample size that can be read.",
        format.channels, format.validBits, format.frameBytes);
}

Recording readInPlace(const Input& input, const WavChunks& chunks, const WavFormat& format) {
    const Encoding encoding{storedType(input, format), chunks.bigEndian};
    Recording recording{.format = fmt::format("{}, {}-bit{}", chunks.container, format.validBits,
                                              isFloat(encoding.type) ? " float" : "")};
    for (int index = 0; index < format.channels; ++index) {
        Channel channel{.source =
                            interleavedSource(input.path, encoding, false, chunks.dataOffset,
                                              chunks.dataBytes / format.frameBytes, index, format.channels),
                        .rateHz = format.rateHz};
        scaleToUnity(channel, format.validBits);
        recording.channels.push_back(std::move(channel));
    }
    return recording;
}

Recording readCompressed(Input& input, const WavChunks& chunks) {
    if (chunks.dataBytes <= chunks.declaredBytes)
        return decodeAudio(input, {});
    if (chunks.container != "WAV" || chunks.dataBytes > 0xffffffff)
        throw input.error("holds compressed audio, and its header does not give the true size.");
    Patch size{chunks.dataOffset - 4};
    for (int byte = 0; byte < 4; ++byte)
        size.bytes += char(chunks.dataBytes >> 8 * (chunks.bigEndian ? 3 - byte : byte));
    return decodeAudio(input, size);
}

/// SpectraVue's chunk, which most SDR programs write, has the frequency after two 16-byte times.
/// SDR Console writes XML in UTF-16 there.
std::optional<double> centerInAuxiliary(const std::string& chunk) {
    std::string xml = chunk;
    std::erase(xml, '\0');
    if (xml.find("<?xml") != std::string::npos) {
        constexpr std::string_view key = "RadioCenterFreq=\"";
        const size_t at = xml.find(key);
        if (at == std::string::npos)
            return std::nullopt;
        xml.erase(0, at + key.size());
        return parseNumber(xml.substr(0, xml.find('"')));
    }
    const uint32_t centerHz = chunk.size() >= 36 ? numberAt<uint32_t>(&chunk[32]) : 0;
    return centerHz > 0 ? std::optional<double>(centerHz) : std::nullopt;
}

void recogniseBaseband(Input& input, const WavChunks& chunks, Recording& recording) {
    if (recording.channels.size() != 2 || input.options.iq == false)
        return;
    const NameFacts facts = factsInName(input.path);
    const auto inHeader = centerInAuxiliary(chunks.auxiliary);
    // HDSDR gives its demodulated audio the same chunk.
    const bool demodulated = toUtf8(input.path.stem()).ends_with("_AF");
    if (!input.options.iq && (demodulated || (!inHeader && !facts.baseband)))
        return;
    Channel& channel = recording.channels[0];
    channel.name = "IQ";
    channel.source = complexSource(input, channel.source, recording.channels[1].source);
    // The chunk's 32 bits cannot hold a microwave frequency.
    constexpr double chunkRangeHz = 4294967296.0;
    const bool fromName = facts.baseband && (!inHeader || facts.centerHz >= chunkRangeHz);
    channel.centerHz = fromName ? facts.centerHz : inHeader;
    recording.channels.pop_back();
    if (channel.centerHz)
        recording.notes.push_back(
            fmt::format("The file's {} gives a centre frequency of {} Hz, so its two channels are I and Q. "
                        "--no-iq keeps them apart.",
                        fromName ? "name" : "auxi chunk", *channel.centerHz));
}

} // namespace

bool isWav(const Input& input) {
    const std::string_view head = input.head;
    for (const char* magic : {"RIFF", "RIFX", "RF64", "BW64"})
        if (head.starts_with(magic))
            return head.size() >= 12 && head.substr(8, 4) == "WAVE";
    return head.starts_with("riff") && head.size() >= 40 && head.substr(24, 4) == "wave";
}

Recording readWav(Input& input) {
    const WavChunks chunks = findWavChunks(input);
    const WavFormat format = parseFormat(chunks);
    if (format.channels == 0)
        throw input.error("is damaged: its header says that it has no channels.");
    input.checkChannelCount(format.channels);
    const bool plain = format.tag == integerTag || format.tag == floatTag;
    Recording recording = plain ? readInPlace(input, chunks, format) : readCompressed(input, chunks);

    if (chunks.dataBytes < chunks.declaredBytes)
        recording.warnings.push_back(
            fmt::format("The file is cut short or was not closed: its header declares {} bytes of samples, "
                        "and it holds {}. Those were read.",
                        chunks.declaredBytes, chunks.dataBytes));
    if (chunks.dataBytes > chunks.declaredBytes)
        recording.warnings.push_back(fmt::format(
            "The header declares {} bytes of samples, but the file holds {}: the recorder stopped "
            "without closing it, or ran past 4 GiB. All were read.",
            chunks.declaredBytes, chunks.dataBytes));
    if (chunks.description.empty() || !applyDescription(input, objectFrom(chunks.description), recording))
        recogniseBaseband(input, chunks, recording);
    return recording;
}

} // namespace sidelobe::io
