#include "core/base/json.h"
#include "core/base/version.h"
#include "core/io/description.h"
#include "core/io/export/signal_headers.h"
#include "core/io/time/clock.h"

#include <QJsonArray>
#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace sidelobe {
namespace {

using Captures = std::map<int64_t, QJsonObject>;

std::string datatypeOf(const SignalHeader& header) {
    const int bits = 8 * bytesOf(header.type);
    return fmt::format("{}{}{}{}", header.channels.front().complex ? 'c' : 'r',
                       isFloat(header.type) ? 'f' : 'i', bits, bits > 8 ? "_le" : "");
}

/// With these keys first, for those who read the file.
Json inOrder(std::initializer_list<std::pair<const char*, Json>> leading, const QJsonObject& object) {
    Json json = Json::object(leading);
    json.update(Json::parse(io::textOf(object)));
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
Captures capturesOf(const QJsonObject& otherMetadata, int64_t firstSample) {
    Captures captures{{0, {}}};
    for (const auto& entry : otherMetadata["captures"].toArray()) {
        QJsonObject capture = entry.toObject();
        const int64_t start =
            std::clamp<int64_t>(capture["core:sample_start"].toInteger(), 0, int64_t(1) << 60) - firstSample;
        if (const int64_t index = capture.value("core:global_index").toInteger(-1);
            index >= 0 && index < int64_t(1) << 61)
            capture["core:global_index"] = qint64(index - std::min<int64_t>(start, 0));
        captures[std::max<int64_t>(start, 0)] = capture;
    }
    return captures;
}

/// A capture starts after each gap, and its index and its date show the time that has passed.
Json capturesJson(const SignalHeader& header) {
    Captures captures = capturesOf(io::objectFrom(header.otherMetadata), 0);
    for (const SampleRange& gap : header.gaps)
        captures.try_emplace(gap.end, std::prev(captures.upper_bound(gap.end))->second);
    const QJsonValue firstIndex = captures[0].value("core:global_index");
    const std::optional<StartTime>& start = header.channels.front().start;
    const StoredIndex stored(header.gaps);
    Json list = Json::array();
    for (auto [sample, capture] : captures) {
        capture["core:sample_start"] = qint64(stored.of(sample));
        if (header.centerHz)
            capture["core:frequency"] = *header.centerHz;
        if (!header.gaps.empty() || firstIndex.isDouble())
            capture["core:global_index"] = qint64(firstIndex.toInteger() + sample);
        if (start && start->dated && (header.rateHz || sample == 0))
            if (const auto date = io::later(start, double(sample) / header.rateHz.value_or(1)))
                capture["core:datetime"] = QString::fromStdString(io::dateTimeText(*date));
        list.push(inOrder({{"core:sample_start", 0}}, capture));
    }
    return list;
}

/// Only what SigMF has no key for, so that a program which changes those keys is believed.
QJsonObject descriptionOf(const SignalHeader& header) {
    SignalHeader rest{.channels = header.channels};
    if (!header.channels.front().complex)
        rest.centerHz = header.centerHz;
    const std::optional<StartTime>& start = header.channels.front().start;
    for (SignalColumn& column : rest.channels)
        if (start && start->dated && column.start == start)
            column.start.reset();
    return rest.centerHz || io::needDescription(rest.channels) ? io::describe(rest) : QJsonObject();
}

QJsonObject globalJson(const SignalHeader& header) {
    QJsonObject global = io::objectFrom(header.otherMetadata).value("global").toObject();
    const auto setUnlessPassedOn = [&](const char* key, const std::string& text) {
        if (!global.contains(key))
            global[key] = QString::fromStdString(text);
    };
    setUnlessPassedOn("core:version", "1.0.0");
    setUnlessPassedOn("core:recorder", fmt::format("Sidelobe {}", version()));
    setUnlessPassedOn("core:description", header.description);
    global["core:datatype"] = QString::fromStdString(datatypeOf(header));
    global["core:num_channels"] = qint64(header.channels.size());
    if (header.rateHz)
        global["core:sample_rate"] = *header.rateHz;
    if (const QJsonObject description = descriptionOf(header); !description.isEmpty()) {
        global["sidelobe:description"] = description;
        QJsonArray extensions = global.value("core:extensions").toArray();
        const QJsonObject own{{"name", "sidelobe"}, {"version", "1.0.0"}, {"optional", true}};
        if (!extensions.contains(own))
            extensions.append(own);
        global["core:extensions"] = extensions;
    }
    return global;
}

} // namespace

std::string otherMetadataWithin(const std::string& otherMetadata, SampleRange range) {
    QJsonObject metadata = io::objectFrom(otherMetadata);
    if (!metadata.contains("captures"))
        return otherMetadata;
    QJsonArray list;
    for (auto [sample, capture] : capturesOf(metadata, range.first)) {
        capture["core:sample_start"] = qint64(sample);
        if (sample < range.count())
            list.append(capture);
    }
    metadata["captures"] = list;
    return io::textOf(metadata);
}

std::string sigmfMetadata(const SignalHeader& header) {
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
    return Json::object({{"global", inOrder({}, globalJson(header))},
                         {"captures", capturesJson(header)},
                         {"annotations", annotations}})
        .dump();
}

} // namespace sidelobe
