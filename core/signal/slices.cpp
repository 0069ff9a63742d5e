#include "core/signal/slices.h"

#include <algorithm>
#include <stdexcept>

namespace sidelobe {

SampleSource sliced(SampleSource source, SampleRange range) {
    if (range.first > 0 && (source.supplier || source.recipe))
        throw std::invalid_argument("A source that lies in no file cannot lose its start.");
    int64_t start = 0;
    for (Extent& extent : source.extents) {
        const int64_t first = std::clamp<int64_t>(range.first - start, 0, extent.sampleCount);
        const int64_t end = std::clamp<int64_t>(range.end - start, first, extent.sampleCount);
        start += extent.sampleCount;
        extent.byteOffset += extent.isGap() ? 0 : first * source.strideBytes;
        extent.sampleCount = end - first;
    }
    std::erase_if(source.extents, [](const Extent& extent) { return extent.sampleCount == 0; });
    return source;
}

Channel sliced(Channel channel, SampleRange range) {
    channel.source = sliced(std::move(channel.source), range);
    channel.overloads = rangesWithin(channel.overloads, range);
    if (!channel.rateHz && range.first > 0)
        channel.start.reset();
    if (channel.start)
        channel.start->seconds += double(range.first) / channel.rateOrOne();
    return channel;
}

std::vector<SampleRange> rangesWithin(std::span<const SampleRange> ranges, SampleRange kept) {
    std::vector<SampleRange> within;
    for (const SampleRange& range : ranges)
        addRange(within, {std::max(range.first, kept.first) - kept.first,
                          std::min(range.end, kept.end) - kept.first});
    return within;
}

std::vector<Annotation> annotationsWithin(std::span<const Annotation> annotations, SampleRange kept) {
    std::vector<Annotation> within;
    for (Annotation annotation : annotations) {
        const int64_t first = annotation.firstSample - kept.first;
        if (first >= kept.count() || first + std::max<int64_t>(annotation.sampleCount, 1) <= 0)
            continue;
        annotation.firstSample = std::max<int64_t>(first, 0);
        annotation.sampleCount =
            std::min(first + annotation.sampleCount, kept.count()) - annotation.firstSample;
        within.push_back(std::move(annotation));
    }
    return within;
}

void addRange(std::vector<SampleRange>& ranges, SampleRange range) {
    if (range.count() <= 0)
        return;
    if (!ranges.empty() && range.first <= ranges.back().end)
        ranges.back().end = std::max(ranges.back().end, range.end);
    else
        ranges.push_back(range);
}

std::vector<SampleRange> gapsOf(const SampleSource& source) {
    std::vector<SampleRange> gaps;
    int64_t start = 0;
    for (const Extent& extent : source.extents) {
        if (extent.isGap())
            addRange(gaps, {start, start + extent.sampleCount});
        start += extent.sampleCount;
    }
    return gaps;
}

std::optional<double> startsAfter(const Channel& channel, const Channel& earlier) {
    if (!channel.start || !earlier.start || channel.start->clock != earlier.start->clock)
        return std::nullopt;
    return channel.start->after(*earlier.start);
}

} // namespace sidelobe
