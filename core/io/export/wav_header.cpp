#include "core/io/export/signal_headers.h"

#include "core/io/description.h"

#include <fmt/core.h>

#include <cmath>

namespace sidelobe {
namespace {

constexpr int64_t max16 = 0xffff;
constexpr int64_t max32 = 0xffffffff;

std::string littleEndian(int64_t value, int bytes) {
    std::string text;
    for (int byte = 0; byte < bytes; ++byte)
        text += char(value >> 8 * byte & 0xff);
    return text;
}

std::string chunk(const std::string& id, const std::string& body) {
    return id + littleEndian(std::ssize(body), 4) + body;
}

int64_t wholeRate(const SignalHeader& header, std::vector<std::string>& warnings) {
    if (!header.rateHz)
        throw Error(
            ErrorKind::Usage,
            "WAV needs a sample rate, and this signal has none. Give the rate, or choose another format.");
    const double rateHz = std::round(*header.rateHz);
    const double rounding = std::abs(rateHz / *header.rateHz - 1);
    if (rounding > mostRateRounding || rateHz > double(max32))
        throw Error(
            ErrorKind::Usage,
            fmt::format("WAV cannot hold a rate of {:.9g} Hz, since its rates are whole numbers of 32 bits. "
                        "Choose SigMF or CSV, or use resample() in the calculator.",
                        *header.rateHz));
    if (rounding > 1e-12)
        warnings.push_back(fmt::format("WAV holds a whole rate, so other programs will read {} Hz as {} Hz.",
                                       *header.rateHz, rateHz));
    return int64_t(rateHz);
}

std::string formatChunk(const SignalHeader& header, int64_t rateHz) {
    constexpr int integerTag = 1;
    constexpr int floatTag = 3;
    const int64_t frameBytes = header.width() * bytesOf(header.type);
    if (frameBytes > max16)
        throw Error(ErrorKind::Usage, fmt::format("WAV cannot hold {} channels.", header.width()));
    const bool floats = isFloat(header.type);
    return chunk("fmt ", littleEndian(floats ? floatTag : integerTag, 2) + littleEndian(header.width(), 2) +
                             littleEndian(rateHz, 4) + littleEndian(std::min(rateHz * frameBytes, max32), 4) +
                             littleEndian(frameBytes, 2) + littleEndian(8 * bytesOf(header.type), 2) +
                             (floats ? littleEndian(0, 2) : ""));
}

/// The chunk by which SDR programs mark an IQ pair: two times of 16 bytes, the centre frequency, the rate,
/// and fields that may be zero.
std::string auxiliaryChunk(const SignalHeader& header, int64_t rateHz) {
    const double centerHz = std::round(header.centerHz.value_or(0));
    if (header.channels.size() > 1 || header.width() != 2 || centerHz <= 0 || centerHz > double(max32))
        return "";
    return chunk("auxi", std::string(32, '\0') + littleEndian(int64_t(centerHz), 4) +
                             littleEndian(rateHz, 4) + std::string(28, '\0'));
}

/// In a list of a type of its own, which other programs skip without a word. A plain sound needs none.
std::string descriptionChunk(const SignalHeader& header, int64_t rateHz) {
    if (!io::needDescription(header.channels) && header.width() == std::ssize(header.channels) &&
        header.rateHz == double(rateHz) && !header.centerHz && header.annotations.empty() &&
        header.otherMetadata.empty())
        return "";
    std::string json = io::textOf(io::describe(header));
    json.resize((json.size() + 3) / 4 * 4, ' ');
    return chunk("LIST", "SLOB" + chunk("json", json));
}

} // namespace

std::string wavHeader(const SignalHeader& header, std::vector<std::string>& warnings) {
    const int64_t rateHz = wholeRate(header, warnings);
    std::string chunks =
        formatChunk(header, rateHz) + auxiliaryChunk(header, rateHz) + descriptionChunk(header, rateHz);
    if (isFloat(header.type))
        chunks += chunk("fact", littleEndian(std::min(header.sampleCount, max32), 4));

    const int64_t dataBytes = header.sampleCount * header.width() * bytesOf(header.type);
    const int64_t riffBytes = 4 + std::ssize(chunks) + 8 + dataBytes + dataBytes % 2;
    if (riffBytes < max32)
        return "RIFF" + littleEndian(riffBytes, 4) + "WAVE" + chunks + "data" + littleEndian(dataBytes, 4);

    // EBU Tech 3306: the true sizes move to a ds64 chunk, here with an empty table.
    constexpr int64_t sizesChunkBytes = 36;
    const std::string sizes =
        chunk("ds64", littleEndian(riffBytes + sizesChunkBytes, 8) + littleEndian(dataBytes, 8) +
                          littleEndian(header.sampleCount, 8) + littleEndian(0, 4));
    return "RF64" + littleEndian(max32, 4) + "WAVE" + sizes + chunks + "data" + littleEndian(max32, 4);
}

} // namespace sidelobe
