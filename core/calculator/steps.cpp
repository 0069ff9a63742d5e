#include "core/calculator/steps.h"

#include "core/compute/processed.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe::calculator {

Channel withSource(Channel channel, SampleSource source) {
    const double offsetHz = channel.offsetHz();
    channel.centerHz = offsetHz != 0 ? std::optional(offsetHz) : std::nullopt;
    channel.source = std::move(source);
    channel.clipLevel.reset();
    return channel;
}

Channel convolved(const Channel& input, ConvolveStep step, int64_t count) {
    const bool complex = input.source.complex || step.complexTaps;
    const auto down = double(step.down);
    Channel output = withSource(input, recipeSource({std::move(step), {input.source}}, complex, count));
    if (output.rateHz)
        *output.rateHz /= down;
    return output;
}

Channel filtered(const ChannelCall& call, const Channel& input, BandFilter filter, int64_t down) {
    const double widthHz = filter.width;
    for (double* frequency : {&filter.low, &filter.high, &filter.width})
        *frequency /= input.rateOrOne();
    if (filter.tapCount() > double(maxTaps))
        throw Fault{call.syntax.namePlace,
                    fmt::format("A transition of {} would take {:.3g} taps at this rate, and the most is {}. "
                                "Lower the rate with resample() first, give a wider transition, or use a "
                                "causal filter such as notch() or butter_highpass().",
                                frequencyText(widthHz, input), filter.tapCount(), maxTaps)};
    if (filter.tapCount() > double(input.sampleCount()))
        call.context.report.warn(
            fmt::format("{}() needs a filter that is longer than the recording, so all of its result is "
                        "affected by the recording's ends.",
                        call.syntax.name));
    const bool designs = call.context.backend != nullptr;
    ConvolveStep step = designs ? designBand(filter)
                                : ConvolveStep{{1, 0}, !filter.mirrored && filter.low + filter.high != 0};
    step.down = down;
    const int64_t reach = step.delay;
    step.delay += reach;
    const Channel longer =
        designs ? withSource(input, continued(call.context, input.source, reach, reach)) : input;
    return convolved(longer, std::move(step), (input.sampleCount() + down - 1) / down);
}

SampleSource sourceHolding(std::vector<double> values, bool complex) {
    struct Held {
        std::vector<double> values;
        SampleSource source;
    };
    const auto held = std::make_shared<Held>(Held{std::move(values)});
    held->source = memorySource(held->values, complex);
    SampleSource source = held->source;
    source.supplier = {held, held->source.supplier.get()};
    return source;
}

SampleSource movedLater(const SampleSource& source, int64_t samples, int64_t count) {
    if (samples == 0)
        return source;
    const SampleSource missing =
        recipeSource({MapStep{{{.op = Op::Constant, .value = NAN}}}}, source.complex, std::abs(samples));
    return recipeSource({JoinStep{std::abs(samples) - samples}, {missing, source, missing}}, source.complex,
                        count);
}

Channel inPlaceOf(const Channel& input) {
    const SampleSource& source = input.source;
    return withSource(
        input, recipeSource({copyStep(source.complex), {source}}, source.complex, input.sampleCount()));
}

Channel processedChannel(const ChannelCall& call, const Channel& input, Processor processor) {
    Context& context = call.context;
    if (context.backend == nullptr)
        return inPlaceOf(input);
    SampleSource source = input.source;
    // A short channel that stands for a long one has too few cells for the threads, so it is computed once.
    if (const SamplesJob job{source, 0, source.sampleCount(), Precision::Double};
        costOf(source).storedSamples >= 16 && job.resultSize() <= 1 << 20 && source.recipe) {
        std::vector<double> values(job.resultSize());
        context.report.add(context.backend->samples(job, values, context.control));
        context.passes.push_back(job);
        source = sourceHolding(std::move(values), source.complex);
    }
    const bool sums = isLinear(processor.rule.kind);
    Processed result = processed(*context.backend, std::move(processor), source, context.control);
    if (!result.jobs.empty())
        context.report.add(result.report);
    context.passes.insert(context.passes.end(), result.jobs.begin(), result.jobs.end());
    if (result.metGaps)
        context.report.warn(fmt::format("{}() met missing samples. After each gap it goes on from where it "
                                        "was, so it may be off{}.",
                                        call.syntax.name, sums ? " by a constant" : " there"));
    return withSource(input, std::move(result.source));
}

double defaultLowestHz(const Channel& channel) {
    // The filter then reaches over a tenth of a short recording, and 16,000 samples of a long one.
    return channel.rateOrOne() * std::clamp(16 / double(channel.sampleCount()), 1e-4, 0.05);
}

Channel analytic(const ChannelCall& call, double lowestHz) {
    if (call.input.source.complex)
        return call.input;
    const double nyquistHz = call.input.rateOrOne() / 2;
    if (lowestHz >= nyquistHz / 2)
        throw call.faultIn(0, "The lowest frequency must be below a quarter of the rate.");
    Channel positive = filtered(call, call.input, {lowestHz, nyquistHz - lowestHz, 2 * lowestHz});
    positive.source.gain = 2;
    return positive;
}

double frequencyIn(const ChannelCall& call, size_t number) {
    const Channel& input = call.input;
    const double highestHz = input.rateOrOne() / 2;
    const double lowestHz = input.source.complex ? -highestHz : 0;
    // The axis' ends, less its offset, may be off by rounding.
    const double slackHz = 1e-12 * (std::abs(input.offsetHz()) + highestHz);
    for (const double frequencyHz : {call.numbers[number] - input.offsetHz(), call.numbers[number]})
        if (frequencyHz >= lowestHz - slackHz && frequencyHz <= highestHz + slackHz)
            return std::clamp(frequencyHz, lowestHz, highestHz);
    throw call.faultIn(number,
                       fmt::format("{} is outside the channel's frequencies, {:.12g} to {}.{}",
                                   frequencyText(call.numbers[number], input), input.offsetHz() + lowestHz,
                                   frequencyText(input.offsetHz() + highestHz, input),
                                   input.rateHz ? "" : " Its sample rate is unknown."));
}

double edgeIn(const ChannelCall& call, size_t number) {
    const double edgeHz = std::abs(frequencyIn(call, number));
    if (edgeHz == 0 || edgeHz == call.input.rateOrOne() / 2)
        throw call.faultIn(number, "This frequency must lie between 0 and half the sample rate.");
    return edgeHz;
}

std::array<double, 2> bandIn(const ChannelCall& call) {
    const std::array band{frequencyIn(call, 0), frequencyIn(call, 1)};
    if (band[0] >= band[1])
        throw call.faultIn(1, "The band's upper edge must be above its lower edge.");
    return band;
}

void requireRate(const ChannelCall& call) {
    if (!call.input.rateHz)
        throw Fault{
            call.syntax.arguments[0].place,
            fmt::format("{}() needs the sample rate, and this channel's is unknown.", call.syntax.name)};
}

double positiveIn(const ChannelCall& call, size_t number, double fallback) {
    const double value = call.numberOr(number, fallback);
    if (value <= 0)
        throw call.faultIn(number, "This must be above 0.");
    return value;
}

std::string frequencyText(double frequencyHz, const Channel& channel) {
    return fmt::format("{:.12g} {}", frequencyHz, channel.rateHz ? "Hz" : "cycles per sample");
}

} // namespace sidelobe::calculator
