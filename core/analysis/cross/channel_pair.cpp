#include "core/analysis/cross/channel_pair.h"

#include "core/platform/error.h"
#include "core/signal/slices.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sidelobe {
namespace {

/// Rates that were worked out from columns of times differ in their last digits.
constexpr double mostDriftSamples = 1e-3;

std::string rateText(const Channel& channel) {
    return channel.rateHz ? fmt::format("{} S/s", *channel.rateHz) : "no known rate";
}

} // namespace

ChannelPair pairOf(Channel input, Channel output) {
    const int64_t count = std::min(input.sampleCount(), output.sampleCount());
    const double driftSamples = std::abs(output.rateOrOne() / input.rateOrOne() - 1) * double(count);
    if (input.rateHz.has_value() != output.rateHz.has_value() || driftSamples > mostDriftSamples)
        throw Error(
            ErrorKind::Usage,
            fmt::format("The two channels need the same sample rate, but \"{}\" has {} and \"{}\" has "
                        "{}. Give both a rate, or resample one in the calculator.",
                        input.name, rateText(input), output.name, rateText(output)));
    if (input.offsetHz() != output.offsetHz())
        throw Error(ErrorKind::Usage,
                    fmt::format("The two channels need the same centre frequency, but \"{}\" has {} Hz and "
                                "\"{}\" has {} Hz.",
                                input.name, input.offsetHz(), output.name, output.offsetHz()));
    if (count == 0)
        throw Error(ErrorKind::InputOutput, "One of the two channels has no samples.");
    output.rateHz = input.rateHz;
    for (Channel* channel : {&input, &output}) {
        *channel = sliced(std::move(*channel), {0, count});
        // A product or a ratio of two channels has no use for the reference of either.
        channel->reference.reset();
    }
    return {std::move(input), std::move(output)};
}

} // namespace sidelobe
