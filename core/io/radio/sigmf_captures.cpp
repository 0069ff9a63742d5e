#include "core/io/radio/sigmf_captures.h"

#include "core/io/description.h"
#include "core/io/time/clock.h"

#include <algorithm>
#include <cmath>

namespace sidelobe::io {
namespace {

std::string dateTextOf(const Capture& capture) {
    return capture.json["core:datetime"].textOr();
}

std::vector<Mark> marksByIndex(std::span<const Capture> captures) {
    const auto indexOf = [](const Capture& capture, int64_t otherwise) {
        return capture.json["core:global_index"].integerOr(otherwise);
    };
    std::vector<Mark> marks;
    const int64_t first =
        captures.empty()
            ? 0
            : std::max<int64_t>(0, indexOf(captures[0], captures[0].json["core:sample_start"].integerOr(0)));
    for (const Capture& capture : captures)
        if (const int64_t index = marks.empty() ? first : indexOf(capture, -1); index >= 0)
            marks.push_back({capture.firstSample, double(index - first)});
    return marks;
}

/// The samples before the first capture are taken as tuned like it, but its header and its time come after
/// them.
std::vector<Json> withLeadingCapture(const Input& input, std::span<const Json> given, int64_t firstIndex) {
    std::vector<Json> list(given.begin(), given.end());
    const int64_t before = list.empty() ? 0 : countIn(input, list[0], "core:sample_start") - firstIndex;
    if (before <= 0)
        return list;
    Json lead = objectIn(list[0]);
    lead.take("core:header_bytes");
    lead.take("core:datetime");
    lead.set("core:sample_start", firstIndex);
    if (lead.contains("core:global_index"))
        lead.set("core:global_index",
                 std::max<int64_t>(0, countIn(input, lead, "core:global_index") - before));
    list.insert(list.begin(), std::move(lead));
    return list;
}

} // namespace

int64_t countIn(const Input& input, const Json& object, const char* key, int64_t otherwise) {
    const double count = numberFrom(object[key]).value_or(double(otherwise));
    if (count < 0 || count > 1e18)
        throw input.error("is damaged: {} is {}.", key, count);
    return int64_t(count);
}

/// Each capture may have a header before its samples.
std::vector<Capture> layOutCaptures(const Input& input, std::span<const Json> given, int64_t firstIndex,
                                    const FileRange& data, int64_t frameBytes, Recording& recording) {
    const std::vector<Json> list = withLeadingCapture(input, given, firstIndex);
    std::vector<Capture> captures;
    int64_t position = 0;
    int64_t sample = 0;
    for (size_t index = 0; index < std::max<size_t>(list.size(), 1); ++index) {
        const Json json = objectIn(list.empty() ? Json() : list[index]);
        const bool last = index + 1 >= list.size();
        position = std::min(data.bytes, position + countIn(input, json, "core:header_bytes"));
        const int64_t available = (data.bytes - position) / frameBytes;
        const int64_t count =
            last ? available : countIn(input, list[index + 1], "core:sample_start") - firstIndex - sample;
        if (count < 0)
            throw input.error("is damaged: its captures are not in order of core:sample_start.");

        const int64_t found = std::min(count, available);
        if (found > 0)
            captures.push_back({json,
                                sample,
                                {data.offset + position, found},
                                numberFrom(json["core:frequency"]),
                                numberFrom(json["sdrangel:sample_rate"])});
        position += found * frameBytes;
        sample += found;
        if (found < count)
            break;
        if (last && position == data.bytes)
            return captures;
    }
    recording.warnings.push_back(fmt::format("The data file is cut short after {} samples.", sample));
    return captures;
}

Gaps gapsBetween(std::span<const Capture> captures, std::optional<double> rateHz, Recording& recording) {
    const std::vector<Mark> indices = marksByIndex(captures);
    Gaps counted(indices, 0, recording);
    if (counted.count() > 0 || !(rateHz > 0))
        return counted;
    std::vector<Mark> marks;
    std::optional<StartTime> first;
    double resolutionSeconds = 1e-3;
    for (const Capture& capture : captures) {
        const std::string text = dateTextOf(capture);
        const auto date = parseDateTime(text);
        if (!date)
            continue;
        first = first ? first : date;
        marks.push_back({capture.firstSample, date->after(*first) * *rateHz});
        if (const size_t point = text.find('.'); point != std::string::npos)
            resolutionSeconds = std::min(resolutionSeconds, std::pow(10, 2 - double(text.size() - point)));
    }
    return {marks, std::max(toleranceOf(marks), resolutionSeconds * *rateHz), recording};
}

std::optional<StartTime> startOf(std::span<const Capture> captures, const Gaps& gaps,
                                 std::optional<double> rateHz) {
    for (const Capture& capture : captures)
        if (const auto date = parseDateTime(dateTextOf(capture));
            date && (rateHz > 0 || capture.firstSample == 0))
            return later(date, -double(gaps.placeOf(capture.firstSample)) / (rateHz > 0 ? *rateHz : 1));
    return std::nullopt;
}

} // namespace sidelobe::io
