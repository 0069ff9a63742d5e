#include "core/spectra/gaps.h"

#include "core/signal/block_reader.h"

#include <algorithm>
#include <cmath>

namespace sidelobe {

SampleRange withoutMissingEnds(const Channel& channel, SampleRange range) {
    const int64_t count = std::min<int64_t>(range.count(), 4096);
    if (count <= 0 || !isFloat(channel.source.encoding.type))
        return range;
    const BlockReader reader(channel.source);
    const int parts = channel.source.parts();
    std::vector<double> values(count * parts);
    const auto missingAt = [&](int64_t first, bool fromLast) {
        reader.readValues(first, values);
        if (fromLast)
            std::ranges::reverse(values);
        for (int64_t sample = 0; sample < count; ++sample)
            if (std::isfinite(values[sample * parts]) && std::isfinite(values[sample * parts + parts - 1]))
                return sample;
        return int64_t(0);
    };
    return {range.first + missingAt(range.first, false), range.end - missingAt(range.end - count, true)};
}

SampleRange rangeToFrame(const Channel& channel, SampleRange range, int64_t size) {
    return range.count() <= size ? withoutMissingEnds(channel, range) : range;
}

} // namespace sidelobe
