// Slopes and running sums, of a signal or of its phase.

#include "core/base/unit_factor.h"
#include "core/calculator/integral.h"
#include "core/calculator/steps.h"

#include <fmt/core.h>

#include <numbers>

namespace sidelobe::calculator {
namespace {

using expression::Arithmetic;
using expression::Number;

constexpr double turn = 2 * std::numbers::pi;

Channel inUnit(Channel channel, const std::string& unit) {
    channel.unit = unit;
    channel.fullScale.reset();
    channel.reference.reset();
    return channel;
}

/// The slope, per second, of whatever `change` measures from each sample to the next.
Channel slopeOf(const ChannelCall& call, const Channel& input,
                Number (*change)(Arithmetic&, const Number&, const Number&)) {
    if (input.sampleCount() < 2)
        throw Fault{call.syntax.arguments[0].place, "A slope needs at least two samples."};
    Arithmetic maths;
    const auto sample = [&](int ahead) {
        return input.source.complex ? Number{maths.load(0, 0, ahead), maths.load(0, 1, ahead)}
                                    : Number{maths.load(0, 0, ahead)};
    };
    const Number step = change(maths, sample(0), sample(1));
    const MapStep map = maths.emit(maths.real(step), step.im.value_or(maths.real(step))).value_or(MapStep{});
    const Channel steps =
        withSource(input, recipeSource({map, {input.source}}, step.isComplex(), input.sampleCount() - 1));
    Channel slope = convolved(steps, designSlopeFromDifferences(), input.sampleCount());
    slope.source.gain = input.rateOrOne();
    return slope;
}

/// Slopes and areas follow the frequencies of the samples, which are not those on an offset axis.
void checkForOffset(const ChannelCall& call) {
    if (call.input.offsetHz() == 0)
        return;
    if (!call.input.source.complex)
        throw Fault{call.syntax.arguments[0].place,
                    fmt::format("zoom() has moved these frequencies. Write zoom({}(x), low, high).",
                                call.syntax.name)};
    call.context.report.warn(
        fmt::format("{}() takes the samples as they are, without their centre frequency.", call.syntax.name));
}

Operand diff(const ChannelCall& call) {
    checkForOffset(call);
    const auto change = [](Arithmetic& maths, const Number& now, const Number& next) {
        return maths.subtract(next, now);
    };
    return {inUnit(slopeOf(call, call.input, change),
                   call.input.rateHz ? differentiatedUnit(call.input.unit) : "")};
}

Operand fm(const ChannelCall& call) {
    const auto change = [](Arithmetic& maths, const Number& now, const Number& next) {
        return maths.arg(maths.multiply(next, maths.conj(now)));
    };
    Channel frequency = slopeOf(call, analytic(call, defaultLowestHz(call.input)), change);
    frequency.source.gain /= turn;
    frequency.centerHz.reset();
    return {inUnit(frequency, call.input.rateHz ? "Hz" : "cycles/sample")};
}

Operand integrate(const ChannelCall& call) {
    checkForOffset(call);
    return {inUnit(withSource(call.input, integralOf(call, call.input)),
                   call.input.rateHz ? integratedUnit(call.input.unit) : "")};
}

Operand pm(const ChannelCall& call) {
    const Channel signal = analytic(call, defaultLowestHz(call.input));
    const double carrierHz = call.numbers.empty() ? 0 : frequencyIn(call, 0);
    const std::string wrapped =
        carrierHz == 0 ? "arg(x)" : fmt::format("arg(x * exp(-j * 2 * pi * {} * t))", carrierHz);
    Channel phase =
        processedChannel(call, withSource(signal, sourceOf(call.context, wrapped, signal)), unwrapper());
    phase.centerHz.reset();
    return {inUnit(phase, "rad")};
}

Operand converted(const ChannelCall& call, const char* unit) {
    const std::optional<double> factor = unitFactor(call.input.unit, unit);
    if (!factor)
        throw Fault{call.syntax.arguments[0].place,
                    fmt::format("{}() cannot give {} from {}. Calibrate the channel first.", call.syntax.name,
                                unit,
                                call.input.unit.empty() ? "a channel without a unit" : call.input.unit)};
    Channel channel = call.input;
    channel.source.gain *= *factor;
    channel.unit = unit;
    channel.fullScale.reset();
    channel.reference.reset();
    return {channel};
}

const ChannelFunction table[] = {
    {"as_acceleration", "x", "An acceleration in any unit, in m/s²",
     [](const ChannelCall& call) { return converted(call, "m/s²"); }},
    {"as_velocity", "x", "A velocity in any unit, in m/s",
     [](const ChannelCall& call) { return converted(call, "m/s"); }},
    {"integrate", "x", "The integral over time, from 0 at the first sample", integrate},
    {"diff", "x", "The derivative by time", diff},
    {"fm", "x", "The frequency at each moment, in Hz from the centre", fm},
    {"pm", "x, [carrier]", "The unwrapped phase in radians, less that of a carrier", pm},
};

} // namespace

std::span<const ChannelFunction> calculusFunctions() {
    return table;
}

} // namespace sidelobe::calculator
