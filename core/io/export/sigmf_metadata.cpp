#include "core/base/json.h"
#include "core/base/version.h"
#include "core/io/description.h"
#include "core/io/export/signal_headers.h"
#include "core/io/time/clock.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace sidelobe {
namespace {

using Captures = std::map<int64_t, Json>;

bool isUnsigned(NumberType type) {
    return withStoredType(type, [](auto stored) { return std::is_unsigned_v<decltype(stored)>; });
}

std::string datatypeOf(const SignalHeader& header, bool bigEndian) {
    const NumberType type = header.type;
    const int bits = 8 * bytesOf(type);
    return fmt::format("{}{}{}{}", header.channels.front().complex ? 'c' : 'r',
                       isFloat(type)      ? 'f'
                       : isUnsigned(type) ? 'u'
                                          : 'i',
                       bits,
                       bits == 8   ? ""
                       : bigEndian ? "_be"
                                   : "_le");
}

/// With these keys first, for those who read the file.
Json inOrder(std::initializer_list<std::pair<const char*, Json>> leading, const Json& object) {
    Json json = Json::object(leading);
    json.update(object);
    return json;
}

/// Counts the samples that are stored, since gaps are not.
class StoredIndex {
public:
    explicit StoredIndex(std::span<const SampleRange> gaps) : gaps_(gaps) {
        for (const SampleRange& gap : gaps)
            missing_.push_back(missing_.back() + gap.count());
    }

    int64_t of(int64_t sample) const {
        const auto next = std::ranges::upper_bound(gaps_, sample, {}, &SampleRange::end);
        return (next == gaps_.end() ? sample : std::min(sample, next->first)) -
               missing_[size_t(next - gaps_.begin())];
    }

private:
    std::span<const SampleRange> gaps_;
    std::vector<int64_t> missing_{0}; ///< before each gap
};

/// By their first sample. There is always one at 0, and one that starts earlier is moved there.
Captures capturesOf(const Json& otherMetadata, int64_t firstSample) {
    Captures captures{{0, Json::object()}};
    for (const Json& entry : otherMetadata["captures"].itemsOrNone()) {
        Json capture = io::objectIn(entry);
        const int64_t start =
            std::clamp<int64_t>(capture["core:sample_start"].integerOr(0), 0, int64_t(1) << 60) - firstSample;
        if (const int64_t index = capture["core:global_index"].integerOr(-1);
            index >= 0 && index < int64_t(1) << 61)
            capture.set("core:global_index", index - std::min<int64_t>(start, 0));
        captures[std::max<int64_t>(start, 0)] = capture;
    }
    return captures;
}

/// A capture starts after each gap, and its index and its date show the time that has passed.
Json capturesJson(const SignalHeader& header, int64_t headerBytes) {
    Captures captures = capturesOf(io::objectFrom(header.otherMetadata), 0);
    for (const SampleRange& gap : header.gaps)
        captures.try_emplace(gap.end, std::prev(captures.upper_bound(gap.end))->second);
    const Json firstIndex = captures[0]["core:global_index"];
    const std::optional<StartTime>& start = header.channels.front().start;
    const StoredIndex stored(header.gaps);
    Json list = Json::array();
    for (auto [sample, capture] : captures) {
        capture.set("core:sample_start", stored.of(sample));
        if (sample == 0 && headerBytes > 0)
            capture.set("core:header_bytes", headerBytes);
        if (header.centerHz)
            capture.set("core:frequency", io::numberJson(*header.centerHz));
        if (!header.gaps.empty() || firstIndex.isNumber())
            capture.set("core:global_index", firstIndex.integerOr(0) + sample);
        if (start && start->dated && (header.rateHz || sample == 0))
            if (const auto date = io::later(start, double(sample) / header.rateHz.value_or(1)))
                capture.set("core:datetime", io::dateTimeText(*date));
        list.push(inOrder({{"core:sample_start", 0}}, capture));
    }
    return list;
}

/// Only what SigMF has no key for, so that a program which changes those keys is believed.
Json descriptionOf(const SignalHeader& header) {
    SignalHeader rest{.channels = header.channels};
    if (!header.channels.front().complex)
        rest.centerHz = header.centerHz;
    const std::optional<StartTime>& start = header.channels.front().start;
    for (SignalColumn& column : rest.channels)
        if (start && start->dated && column.start == start)
            column.start.reset();
    return rest.centerHz || io::needDescription(rest.channels) ? io::describe(rest) : Json();
}

Json globalJson(const SignalHeader& header, const std::optional<Dataset>& dataset) {
    Json global = io::objectIn(io::objectFrom(header.otherMetadata)["global"]);
    const auto setUnlessPassedOn = [&](const char* key, const std::string& text) {
        if (!global.contains(key))
            global.set(key, text);
    };
    setUnlessPassedOn("core:version", "1.0.0");
    setUnlessPassedOn("core:recorder", fmt::format("Sidelobe {}", version()));
    setUnlessPassedOn("core:description", header.description);
    global.set("core:datatype", datatypeOf(header, dataset && dataset->bigEndian));
    if (dataset && dataset->name.empty())
        global.set("core:metadata_only", true);
    else if (dataset)
        global.set("core:dataset", dataset->name);
    if (dataset && dataset->trailingBytes > 0)
        global.set("core:trailing_bytes", dataset->trailingBytes);
    global.set("core:num_channels", int64_t(header.channels.size()));
    if (header.rateHz)
        global.set("core:sample_rate", io::numberJson(*header.rateHz));
    if (const Json description = descriptionOf(header); !description.isNull()) {
        global.set("sidelobe:description", description);
        std::vector<Json> extensions = global["core:extensions"].itemsOrNone();
        if (std::ranges::none_of(extensions, [](const Json& entry) { return entry["name"] == "sidelobe"; }))
            extensions.push_back(
                Json::object({{"name", "sidelobe"}, {"version", "1.0.0"}, {"optional", true}}));
        global.set("core:extensions", extensions);
    }
    return global;
}

} // namespace

std::string otherMetadataWithin(const std::string& otherMetadata, SampleRange range) {
    Json metadata = io::objectFrom(otherMetadata);
    if (!metadata.contains("captures"))
        return otherMetadata;
    Json list = Json::array();
    for (auto [sample, capture] : capturesOf(metadata, range.first)) {
        capture.set("core:sample_start", sample);
        if (sample < range.count())
            list.push(capture);
    }
    metadata.set("captures", std::move(list));
    return io::textOf(metadata);
}

std::string sigmfMetadata(const SignalHeader& header, const std::optional<Dataset>& dataset) {
    std::vector<Annotation> ordered = header.annotations;
    std::ranges::stable_sort(ordered, {}, &Annotation::firstSample);
    const StoredIndex stored(header.gaps);
    Json annotations = Json::array();
    for (Annotation annotation : ordered) {
        const int64_t end = stored.of(annotation.firstSample + annotation.sampleCount);
        annotation.firstSample = stored.of(annotation.firstSample);
        annotation.sampleCount = end - annotation.firstSample;
        annotations.push(
            inOrder({{"core:sample_start", 0}, {"core:sample_count", 0}}, io::annotationJson(annotation)));
    }
    return Json::object({{"global", globalJson(header, dataset)},
                         {"captures", capturesJson(header, dataset ? dataset->headerBytes : 0)},
                         {"annotations", annotations}})
        .dump();
}

} // namespace sidelobe
