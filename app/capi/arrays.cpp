#include "app/capi/arrays.h"

#include "app/capi/call.h"
#include "app/capi/memory.h"
#include "core/base/json.h"
#include "core/base/platform/file.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace sidelobe::capi {
namespace {

struct ArrayType {
    NumberType number;
    bool complex = false;
};

/// By sidelobe_type.
constexpr auto arrayTypes = [] {
    using enum NumberType;
    return std::to_array<ArrayType>({{F64},
                                     {F32},
                                     {F64, true},
                                     {F32, true},
                                     {I8},
                                     {U8},
                                     {I16},
                                     {U16},
                                     {I32},
                                     {U32},
                                     {I64},
                                     {U64},
                                     {I8, true},
                                     {I16, true},
                                     {I32, true},
                                     {U8, true}});
}();

/// Its extent starts at the array's address, and it has no file yet.
Channel channelOf(const sidelobe_array& array, size_t index) {
    const bool isNamed = array.name != nullptr && *array.name != '\0';
    const std::string name = isNamed ? validUtf8(array.name) : fmt::format("Channel {}", index);
    const auto requireThat = [&](bool holds, const char* rule) {
        if (!holds)
            throw Error(ErrorKind::Usage, fmt::format("Array {}: {}.", name, rule));
    };
    requirePointer(array.data, "data");
    requireThat(std::isfinite(array.rate_hz) && array.rate_hz >= 0,
                "its rate must be above 0, or 0 for none");
    requireThat(array.type >= 0 && array.type < std::ssize(arrayTypes), "its type is unknown");
    const auto [number, complex] = arrayTypes[size_t(array.type)];
    SampleSource source{.extents = {{reinterpret_cast<intptr_t>(array.data), array.count}},
                        .encoding = {number},
                        .complex = complex,
                        .quadratureBytes = complex ? bytesOf(number) : 0};
    source.strideBytes = array.stride_bytes == 0 ? source.sampleBytes() : array.stride_bytes;
    requireThat(source.strideBytes >= source.sampleBytes(),
                "its stride must be 0, or at least the size of a sample");
    requireThat(array.count >= 1 && array.count <= mostArrayBytes / source.strideBytes,
                "it cannot have that count of samples");
    return {.name = name,
            .source = std::move(source),
            .rateHz = array.rate_hz > 0 ? std::optional(array.rate_hz) : std::nullopt};
}

/// Arrays whose memory overlaps get one file, so that the columns of a matrix share their reading.
void giveFiles(std::vector<SampleSource*> sources) {
    const auto startOf = [](const SampleSource* source) { return source->extents[0].byteOffset; };
    std::ranges::sort(sources, {}, startOf);
    for (auto first = sources.begin(), last = first; first != sources.end(); first = last) {
        const int64_t start = startOf(*first);
        int64_t end = start + 1;
        for (; last != sources.end() && startOf(*last) < end; ++last)
            end = std::max(end, startOf(*last) + ((*last)->sampleCount() - 1) * (*last)->strideBytes +
                                    (*last)->sampleBytes());
        const auto file = std::make_shared<const InputFile>(
            "array", std::span(std::bit_cast<const std::byte*>(start), size_t(end - start)));
        for (SampleSource* const source : std::span(first, last)) {
            source->path = file->path();
            source->file = file;
            source->extents[0].byteOffset -= start;
        }
    }
}

} // namespace

std::vector<Channel> channelsOf(std::span<const sidelobe_array> arrays) {
    std::vector<Channel> channels;
    for (const sidelobe_array& array : arrays)
        channels.push_back(channelOf(array, channels.size()));
    std::vector<SampleSource*> sources(channels.size());
    std::ranges::transform(channels, sources.begin(), [](Channel& channel) { return &channel.source; });
    giveFiles(std::move(sources));
    return channels;
}

} // namespace sidelobe::capi
