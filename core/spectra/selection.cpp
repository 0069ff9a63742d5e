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

ParameterList selectionParameters() {
    return inGroup("Selection",
                   {{"start", "S", "Where to begin, in seconds; in samples if there is no rate", {}, "Start"},
                    {"end", "S", "Where to end", {}, "End"}});
}

Selection selectionFrom(const Given& given, Selection selection) {
    for (const auto& [name, seconds] :
         {std::pair{"start", &selection.startSeconds}, std::pair{"end", &selection.endSeconds}}) {
        if (given.number(name).value_or(0) < 0)
            throw given.refusal(name, "a time from 0 on, counted from the first sample");
        if (given.has(name))
            *seconds = given.number(name);
    }
    return selection;
}

Selection selectionOf(const Channel& channel, SampleRange range) {
    if (range == wholeOf(channel))
        return {};
    return {double(range.first) / channel.rateOrOne(), double(range.end) / channel.rateOrOne()};
}

} // namespace sidelobe
