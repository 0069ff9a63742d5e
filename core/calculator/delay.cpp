#include "core/calculator/steps.h"

#include <fmt/core.h>

namespace sidelobe::calculator {
namespace {

/// The signal a fraction of a sample later.
SampleSource interpolated(const Context& context, const Channel& input, double fraction) {
    ConvolveStep step = designShift(-fraction);
    const int64_t reach = step.delay;
    step.delay += reach;
    const Channel longer = context.backend != nullptr
                               ? withSource(input, continued(context, input.source, reach, reach))
                               : input;
    return convolved(longer, std::move(step), input.sampleCount()).source;
}

Operand delay(const ChannelCall& call) {
    const Channel& input = call.input;
    const double samples = call.numbers[0] * input.rateOrOne();
    const int64_t count = input.sampleCount();
    if (std::abs(std::round(samples)) >= double(count))
        throw call.faultIn(0,
                           fmt::format("The delay must be shorter than the channel, which lasts {:.6g} {}.",
                                       double(count) / input.rateOrOne(), input.rateHz ? "s" : "samples"));
    const int64_t whole = std::llround(samples);
    // A product of seconds and a rate may miss a whole number by rounding.
    const bool between = std::abs(samples - double(whole)) > 1e-15 * std::abs(samples) + 1e-12;
    const SampleSource source =
        between ? interpolated(call.context, input, samples - double(whole)) : input.source;
    return {.channel = withSource(input, movedLater(source, whole, count)), .laterBy = whole};
}

const ChannelFunction table[] = {
    {"delay", "x, seconds", "The signal that much later, or earlier if negative", delay},
};

} // namespace

std::span<const ChannelFunction> delayFunctions() {
    return table;
}

} // namespace sidelobe::calculator
