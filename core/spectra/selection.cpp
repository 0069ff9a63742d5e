#include "core/spectra/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {

SampleRange rangeBetween(const Channel& channel, std::optional<double> startSeconds,
                         std::optional<double> endSeconds) {
    const auto samples = double(channel.sampleCount());
    const auto sampleAt = [&](double seconds) {
        return int64_t(std::clamp(std::round(seconds * channel.rateOrOne()), 0.0, samples));
    };
    const SampleRange range{startSeconds ? sampleAt(*startSeconds) : 0,
                            endSeconds ? sampleAt(*endSeconds) : channel.sampleCount()};
    if (range.count() <= 0)
        throw Error(
            ErrorKind::Usage,
            fmt::format("No sample lies between that start and end. Channel \"{}\" runs from 0 to {:.9g} {}.",
                        channel.name, samples / channel.rateOrOne(), channel.rateHz ? "s" : "samples"));
    return range;
}

} // namespace sidelobe
