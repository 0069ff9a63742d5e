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
    {"s8", "i8"},          {"u8", "u8"}};

std::string_view typeName(const Input& input) {
    if (!input.options.rawFormat.empty())
        return input.options.rawFormat;
    for (const auto& [extension, type] : typeByExtension)
        if (input.extension == extension)
            return type;
    return input.extension == "raw" && factsInName(input.path).gqrx ? "cf32" : "";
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
    const NameFacts facts = type.complex ? factsInName(input.path) : NameFacts{};
    if (facts.rateHz && !options.rateHz)
        recording.notes.push_back(fmt::format("The rate, {} Hz, is from the file's name.", *facts.rateHz));
    if (facts.centerHz)
        recording.notes.push_back(
            fmt::format("The file's name gives a centre frequency of {} Hz.", *facts.centerHz));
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
