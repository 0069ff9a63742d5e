#include "core/io/instruments/sequence.h"

#include "core/io/support/limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe::io {

void placeSegments(std::span<const Mark> marks, int64_t segmentCount, int64_t length, Recording& recording) {
    const Gaps gaps(marks, 0, recording);
    recording.warnings.push_back(
        fmt::format("This is a sequence of {} triggered segments of {} samples. {}", segmentCount, length,
                    gaps.count() > 0 ? "The time between them is missing; --keep-rows joins them."
                                     : "They are joined, without the time between them."));
    for (int64_t index = 0; index < std::min(segmentCount, limits::objects) &&
                            index * length < recording.channels[0].sampleCount();
         ++index)
        recording.annotations.push_back({.firstSample = gaps.placeOf(index * length),
                                         .sampleCount = length,
                                         .label = fmt::format("Segment {}", index + 1)});
    for (Channel& channel : recording.channels)
        gaps.insertInto(channel);
}

} // namespace sidelobe::io
