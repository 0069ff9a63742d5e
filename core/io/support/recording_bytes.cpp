#include "core/io/support/recording_bytes.h"

#include <cstring>

namespace sidelobe::io {
namespace {

// One function per type lists its fields for both directions. The cache checks a digest before it reads.

struct Writer {
    const Path& entry;
    std::string bytes;

    void copy(void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
};

struct Reader {
    const Path& entry;
    std::string_view bytes;

    void copy(void* data, size_t size) {
        if (size > bytes.size())
            throw fileError(entry, "is damaged.");
        std::memcpy(data, bytes.data(), size);
        bytes.remove_prefix(size);
    }
};

template <class Stream, class Value>
void transfer(Stream& stream, Value& value);

template <class Stream, class... Values>
void transferAll(Stream& stream, Values&... values) {
    (transfer(stream, values), ...);
}

template <class Stream, class Value>
void transfer(Stream& stream, Value& value) {
    if constexpr (std::is_same_v<Value, Recording>) {
        transferAll(stream, value.files, value.format, value.channels, value.annotations, value.warnings,
                    value.notes, value.otherMetadata, value.scalars);
    } else if constexpr (std::is_same_v<Value, Scalar>) {
        transferAll(stream, value.name, value.text, value.number, value.unit);
    } else if constexpr (std::is_same_v<Value, Channel>) {
        transferAll(stream, value.name, value.unit, value.source, value.rateHz, value.centerHz,
                    value.fullScale, value.clipLevel, value.start, value.overloads, value.unscaled);
    } else if constexpr (std::is_same_v<Value, StartTime>) {
        transferAll(stream, value.clock, value.wholeSeconds, value.seconds, value.dated);
    } else if constexpr (std::is_same_v<Value, SampleSource>) {
        transferAll(stream, value.path, value.extents, value.encoding.type, value.encoding.bigEndian,
                    value.complex, value.strideBytes, value.quadratureBytes, value.zero, value.gain,
                    value.widenedFrom);
    } else if constexpr (std::is_same_v<Value, Annotation>) {
        transferAll(stream, value.firstSample, value.sampleCount, value.lowHz, value.highHz, value.label,
                    value.comment, value.otherMetadata);
    } else if constexpr (std::is_same_v<Value, Path>) {
        std::string text = value == stream.entry ? "" : toUtf8(value);
        transfer(stream, text);
        value = text.empty() ? stream.entry : pathFromUtf8(text);
    } else if constexpr (requires { value.has_value(); }) {
        bool known = value.has_value();
        auto content = value.value_or(typename Value::value_type{});
        transferAll(stream, known, content);
        value = known ? std::optional(content) : std::nullopt;
    } else if constexpr (std::is_trivially_copyable_v<Value>) {
        stream.copy(&value, sizeof value);
    } else {
        uint64_t count = value.size();
        transfer(stream, count);
        value.resize(count);
        for (auto& element : value)
            transfer(stream, element);
    }
}

} // namespace

std::string recordingToBytes(const Recording& recording, const Path& entry) {
    Writer writer{entry};
    Recording copy = recording;
    transfer(writer, copy);
    return std::move(writer.bytes);
}

Recording recordingFromBytes(std::string_view bytes, const Path& entry) {
    Reader reader{entry, bytes};
    Recording recording;
    transfer(reader, recording);
    return recording;
}

} // namespace sidelobe::io
