#include "core/analyses/cross/channel_pair.h"

#include "core/base/error.h"
#include "core/spectra/common_time.h"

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
    const double offset = samplesAfter(output, input).value_or(0);
    const SampleRange covered = coveredBy(output, offset);
    const SampleRange shared{std::max<int64_t>(covered.first, 0), std::min(covered.end, input.sampleCount())};
    if (shared.count() <= 0)
        throw Error(ErrorKind::Usage, noOverlapText(input, output));
    // A product or a ratio of two channels has no use for the reference of either.
    input.reference.reset();
    output.reference.reset();
    return {atTimesOf(input, 0, shared), atTimesOf(output, offset, shared), shared.first};
}

SampleRange rangeInPair(const ChannelPair& pair, SampleRange ofInput) {
    const SampleRange range{std::max<int64_t>(ofInput.first - pair.firstSample, 0),
                            std::min(ofInput.end - pair.firstSample, pair.input.sampleCount())};
    const double rateHz = pair.input.rateOrOne();
    if (range.count() <= 0)
        throw Error(
            ErrorKind::Usage,
            fmt::format("No sample of both channels lies between that start and end. They share the time "
                        "from {:.9g} to {:.9g} of the input.",
                        double(pair.firstSample) / rateHz,
                        double(pair.firstSample + pair.input.sampleCount()) / rateHz));
    return range;
}

} // namespace sidelobe
