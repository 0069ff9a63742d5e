#include "core/io/support/input.h"

#include "core/base/text.h"
#include "core/io/export/output_path.h"
#include "core/io/support/limits.h"

#include <cmath>

namespace sidelobe::io {
namespace {

/// Leaves out the options that only label or scale, so that changing them converts nothing again.
std::string optionsKey(OpenOptions options) {
    for (const char* name : {"center", "gain", "unit", "sensitivity", "db-reference", "calibrate"})
        options.erase(name);
    if (options.contains("rate") && !options.contains("resample"))
        options["rate"] = "given";
    std::string key;
    for (const auto& [name, value] : options)
        key += fmt::format("{}={}\n", name, value);
    return key;
}

} // namespace

std::string variantOf(const OpenOptions& options, bool preview) {
    return optionsKey(options) + (preview ? "preview" : "whole");
}

Input::Input(const Path& name, InputFiles& opened, SampleStore& store, const OpenOptions& given,
             Control watcher, bool isPreview)
    : path(name), files(opened), file(opened.open(name)), size(file.size()), head(bytesAt(file, 0, 4096)),
      extension(extensionOf(name)), options(parseOptions(given)), control(std::move(watcher)),
      preview(isPreview), cache(store) {}

void Input::stepped() const {
    control.throwIfStopped();
    if (supervisor != nullptr)
        supervisor->stepped();
}

NeedsOptions Input::needs(const std::string& option, const std::string& cause) const {
    return {fileError(path, cause).what(), option};
}

void Input::checkChannelCount(int64_t count) const {
    if (count > limits::channels)
        throw error("has {} channels or more, and the limit is {}.", count, limits::channels);
}

void Input::checkUnpackedSize(int64_t bytes) const {
    if (bytes > limits::unpackedBytes(size))
        throw fileError(path, limits::unpackedRefusal);
}

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(trimmed(text.substr(0, end)));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

std::string bytesAt(const InputFile& file, int64_t offset, int64_t count) {
    std::string bytes(size_t(std::max<int64_t>(0, std::min(count, file.size() - offset))), '\0');
    bytes.resize(file.readSome(offset, std::as_writable_bytes(std::span(bytes))));
    return bytes;
}

void scaleToUnity(Channel& channel, int validBits) {
    SampleSource& source = channel.source;
    const NumberType type = source.encoding.type;
    channel.fullScale = 1;
    if (isFloat(type))
        return;
    const int storedBits = 8 * bytesOf(type);
    const double half = std::ldexp(1, storedBits - 1);
    const bool isUnsigned = type == NumberType::U8 || type == NumberType::U16 || type == NumberType::U32;
    if (type == NumberType::U8 && source.complex) {
        // The converters of RTL-SDR receivers have their zero between two codes.
        source.zero = 127.5;
        source.gain = 1 / 127.5;
        channel.clipLevel = 127.5 * source.gain;
        return;
    }
    source.zero = isUnsigned ? half : 0;
    source.gain = 1 / half;
    const int bits = validBits > 1 && validBits < storedBits ? validBits : storedBits;
    channel.clipLevel = 1 - std::ldexp(1, 1 - bits);
}

void markUnscaled(Channel& channel, const std::string& why, Recording& recording) {
    channel.unscaled = true;
    recording.warnings.push_back(
        fmt::format("{} {}, so its values may be off. Check a known one, and then give --unit.",
                    channel.name.empty() ? "A channel" : '"' + channel.name + '"', why));
}

std::optional<Path> fileBeside(const Input& input, const std::string& extension) {
    std::string upper = extension;
    for (char& letter : upper)
        letter = letter >= 'a' && letter <= 'z' ? char(letter - 'a' + 'A') : letter;
    for (const std::string& spelling : {extension, upper}) {
        Path path = Path(input.path).replace_extension(pathFromUtf8(spelling));
        if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
            return path;
    }
    return std::nullopt;
}

std::string cutShortWarning(int64_t foundSamples, int64_t declaredSamples) {
    return fmt::format("The file is cut short: it holds {} of the {} samples that it declares.", foundSamples,
                       declaredSamples);
}

} // namespace sidelobe::io
