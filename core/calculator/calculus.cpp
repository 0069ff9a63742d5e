// Slopes and running sums, of a signal or of its phase.

#include "core/base/platform/cache_file.h"
#include "core/base/stopwatch.h"
#include "core/calculator/steps.h"
#include "core/compute/pooling.h"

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

/// Passes every number of a channel through `next`, in order, with its part. Each result rests on all the
/// samples before it, so this runs once, on the CPU, into a temporary file.
Channel carriedThrough(const ChannelCall& call, const Channel& input,
                       const std::function<double(double, int)>& next) {
    Context& context = call.context;
    if (context.backend == nullptr)
        return input;
    constexpr int64_t pieceSamples = 1 << 21;
    const std::shared_ptr<OutputFile> file = createCacheFile("scratch", "running");
    const int64_t count = input.sampleCount();
    const int parts = input.source.parts();
    Values values;
    bool hasGaps = false;
    for (int64_t first = 0; first < count; first += pieceSamples) {
        context.control.advance(double(first) / double(count));
        const SamplesJob job{input.source, first, std::min(pieceSamples, count - first), Precision::Double};
        values.resize(job.resultSize());
        context.report.add(context.backend->samples(job, values, {context.control.stop}));
        const Stopwatch watch;
        for (size_t at = 0; at < values.size(); ++at) {
            hasGaps |= !std::isfinite(values[at]);
            values[at] = std::isfinite(values[at]) ? next(values[at], int(at) & (parts - 1)) : NAN;
        }
        file->write(std::as_bytes(std::span(values)));
        context.report.add(
            {.backend = "cpu", .timing = {.compute = watch.seconds(), .total = watch.seconds()}});
    }
    if (context.report.backend != "cpu")
        context.report.note = fmt::format("The running part of {}() was done on the CPU.", call.syntax.name);
    if (hasGaps)
        context.report.warn(fmt::format("{}() met missing samples. After each gap it goes on from where it "
                                        "was, so it may be off by a constant.",
                                        call.syntax.name));
    const SampleSource stored =
        interleavedSource(file->temporaryPath(), {NumberType::F64}, parts == 2, 0, count);
    return withSource(input, recipeSource({copyStep(parts == 2), {stored}, file}, parts == 2, count));
}

Operand integrate(const ChannelCall& call) {
    checkForOffset(call);
    Channel areas = convolved(call.input, designAreaOfStep(), call.input.sampleCount());
    areas.source.gain = 1 / call.input.rateOrOne();
    std::array<double, 2> sums{};
    std::array<double, 2> carries{};
    const Channel integral = carriedThrough(call, areas, [&](double area, int part) {
        const double before = sums[part];
        addWithCarry(sums[part], carries[part], area);
        return before;
    });
    return {inUnit(integral, call.input.rateHz ? integratedUnit(call.input.unit) : "")};
}

Operand pm(const ChannelCall& call) {
    const Channel signal = analytic(call, defaultLowestHz(call.input));
    const double carrierHz = call.numbers.empty() ? 0 : frequencyIn(call, 0);
    const std::string wrapped = fmt::format("arg(x * exp(-j * 2 * pi * {} * t))", carrierHz);
    double last = 0;
    double turns = 0;
    Channel phase = carriedThrough(call, withSource(signal, sourceOf(call.context, wrapped, signal)),
                                   [&](double angle, int /*part*/) {
                                       turns -= std::rint((angle - last) / turn);
                                       last = angle;
                                       return angle + turns * turn;
                                   });
    phase.centerHz.reset();
    return {inUnit(phase, "rad")};
}

const ChannelFunction table[] = {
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
