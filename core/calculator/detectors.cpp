// Detectors and slicers, whose results rest on all earlier samples.

#include "core/calculator/steps.h"

#include <fmt/core.h>

namespace sidelobe::calculator {
namespace {

Operand peakHold(const ChannelCall& call) {
    const double fade = std::exp(-1 / (positiveIn(call, 0, HUGE_VAL) * call.input.rateOrOne()));
    const Channel magnitude = withSource(call.input, sourceOf(call.context, "abs(x)", call.input));
    Channel peak = processedChannel(call, magnitude, peakDetector(fade));
    peak.centerHz.reset();
    return {peak};
}

Operand schmitt(const ChannelCall& call) {
    if (call.input.source.complex)
        throw Fault{call.syntax.arguments[0].place,
                    "Complex samples have no order. Take abs() or real() first."};
    if (call.numbers[0] > call.numbers[1])
        throw call.faultIn(1, "The upper threshold must not be below the lower.");
    const std::string sides = fmt::format("(x > {}) - (x < {})", call.numbers[1], call.numbers[0]);
    const Channel side =
        processedChannel(call, withSource(call.input, sourceOf(call.context, sides, call.input)), latch());
    return {compile(call.context, "x > 0", {{"x", side}}).channel};
}

const ChannelFunction table[] = {
    {"peak_hold", "x, [seconds]", "The greatest magnitude so far, which fades with that time constant",
     peakHold},
    {"schmitt", "x, low, high", "1 from when x rises above high, and 0 from when it falls below low",
     schmitt},
};

} // namespace

std::span<const ChannelFunction> detectorFunctions() {
    return table;
}

} // namespace sidelobe::calculator
