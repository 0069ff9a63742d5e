#include "core/base/text.h"
#include "core/io/radio/file_names.h"
#include "core/io/radio/sample_type.h"
#include "core/io/readers.h"

namespace sidelobe::io {
namespace {

/// Universal Radio Hacker counts the bits of I and Q together, so its complex16s is ci8.
constexpr std::pair<std::string_view, std::string_view> typeByExtension[] = {
    {"cf64", "cf64"},      {"fc64", "cf64"},      {"cf32", "cf32"},       {"fc32", "cf32"},
    {"cfile", "cf32"},     {"ci32", "ci32"},      {"cs32", "ci32"},       {"complex", "cf32"},
    {"ci16", "ci16"},      {"cs16", "ci16"},      {"sc16", "ci16"},       {"complex32s", "ci16"},
    {"ci8", "ci8"},        {"cs8", "ci8"},        {"sc8", "ci8"},         {"cu8", "cu8"},
    {"complex16s", "ci8"}, {"complex16u", "cu8"}, {"complex32u", "cu16"}, {"cu16", "cu16"},
    {"f64", "f64"},        {"f32", "f32"},        {"i32", "i32"},         {"s32", "i32"},
    {"i16", "i16"},        {"s16", "i16"},        {"u16", "u16"},         {"i8", "i8"},
    {"s8", "i8"},          {"u8", "u8"},          {"c16", "ci16"},        {"c8", "ci8"}};

std::string_view typeName(const Input& input) {
    if (!input.options.rawFormat.empty())
        return input.options.rawFormat;
    // SatDump has named its IQ recordings after the type of one part.
    for (const auto& [extension, type] :
         {std::pair{"f32", "cf32"}, {"s16", "ci16"}, {"s8", "ci8"}, {"u8", "cu8"}})
        if (input.extension == extension && factsInName(input.path).baseband &&
            factsInName(input.path).rateHz && input.options.rawChannels == 1)
            return type;
    for (const auto& [extension, type] : typeByExtension)
        if (input.extension == extension)
            return type;
    return input.extension == "raw" && factsInName(input.path).gqrx ? "cf32" : "";
}

/// A PortaPack writes lines such as "sample_rate=500000" into a text beside its capture.
std::optional<NameFacts> factsBeside(Input& input, Recording& recording) {
    const auto path =
        input.extension == "c16" || input.extension == "c8" ? fileBeside(input, "txt") : std::nullopt;
    if (!path)
        return std::nullopt;
    const std::string text = bytesAt(input.files.open(*path), 0, 4096);
    const auto valueOf = [&](std::string_view key) -> std::optional<double> {
        const size_t at = text.find(key);
        if (at == std::string::npos)
            return std::nullopt;
        const std::string_view rest = std::string_view(text).substr(at + key.size());
        return parseNumber(trimmed(rest.substr(0, rest.find('\n'))));
    };
    NameFacts facts{valueOf("center_frequency="), valueOf("sample_rate=")};
    if (!facts.rateHz)
        return std::nullopt;
    recording.files.push_back(absolutePath(*path));
    recording.notes.push_back(
        fmt::format("The rate and the centre frequency are from {}.", toUtf8(path->filename())));
    return facts;
}

NameFacts factsOf(Input& input, Recording& recording) {
    if (auto beside = factsBeside(input, recording))
        return std::move(*beside);
    NameFacts facts = factsInName(input.path);
    if (facts.rateHz && !input.options.rateHz)
        recording.notes.push_back(fmt::format("The rate, {} Hz, is from the file's name.", *facts.rateHz));
    if (facts.centerHz)
        recording.notes.push_back(
            fmt::format("The file's name gives a centre frequency of {} Hz.", *facts.centerHz));
    if (!facts.doubt.empty() &&
        !(facts.doubt.ends_with("rate.") ? input.options.rateHz : input.options.centerHz))
        recording.warnings.push_back(facts.doubt);
    return facts;
}

} // namespace

std::vector<std::string> rawExtensions() {
    std::vector<std::string> extensions{"raw", "iq"};
    for (const auto& entry : typeByExtension)
        extensions.emplace_back(entry.first);
    return extensions;
}

bool isRaw(const Input& input) {
    return !typeName(input).empty();
}

Recording readRaw(Input& input) {
    const ReadOptions& options = input.options;
    SampleType type = parseSampleType(typeName(input)).value();
    type.encoding.bigEndian = options.bigEndian;
    const int64_t frameBytes = int64_t(type.bytes()) * options.rawChannels;
    const int64_t dataBytes = input.size - options.offsetBytes;
    if (dataBytes < frameBytes)
        throw input.error("has {} bytes, too few for one sample of {} bytes at offset {}.", input.size,
                          frameBytes, options.offsetBytes);

    Recording recording{.format = fmt::format("Raw {}", typeName(input))};
    if (dataBytes % frameBytes != 0)
        recording.warnings.push_back(
            fmt::format("The last {} bytes are not a whole sample, and were left out. The file is cut short, "
                        "or --format, --channels or --offset is wrong.",
                        dataBytes % frameBytes));

    // Only radio programs put these in names. In tone_1k.f32, the 1k is no rate.
    const NameFacts facts = type.complex ? factsOf(input, recording) : NameFacts{};
    for (int index = 0; index < options.rawChannels; ++index) {
        Channel channel{.source =
                            interleavedSource(input.path, type.encoding, type.complex, options.offsetBytes,
                                              dataBytes / frameBytes, index, options.rawChannels),
                        .rateHz = facts.rateHz,
                        .centerHz = facts.centerHz};
        scaleToUnity(channel);
        recording.channels.push_back(std::move(channel));
    }
    return recording;
}

} // namespace sidelobe::io
