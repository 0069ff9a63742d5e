#include "core/calculator/integral.h"

#include "core/calculator/steps.h"
#include "core/compute/backend_samples.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace sidelobe::calculator {
namespace {

using Number = std::complex<double>;

std::string textOf(Number value) {
    return value.imag() == 0 ? fmt::format("({})", value.real())
                             : fmt::format("({} + {} * j)", value.real(), value.imag());
}

/// The one filter that does both. The second has few taps, which are real.
ConvolveStep joined(const ConvolveStep& first, const ConvolveStep& second) {
    const size_t parts = first.complexTaps ? 2 : 1;
    ConvolveStep both{std::vector<double>(first.taps.size() + (second.taps.size() - 1) * parts),
                      first.complexTaps, first.delay + second.delay};
    constexpr size_t cached = 2048;
    for (size_t start = 0; start < first.taps.size(); start += cached) {
        const size_t count = std::min(cached, first.taps.size() - start);
        for (size_t tap = 0; tap < second.taps.size(); ++tap) {
            const double weight = second.taps[tap];
            double* const out = &both.taps[start + tap * parts];
            std::transform(&first.taps[start], &first.taps[start] + count, out, out,
                           [weight](double value, double sum) { return sum + weight * value; });
        }
    }
    return both;
}

/// Replaces each tap with the sum of those before it, less the `gain` at 0 Hz after tap `middle`. What that
/// filter lacks of the first one's running sum is the gain times the running sum of the input itself.
void sumTaps(ConvolveStep& step, Number gain, int64_t middle) {
    const int parts = step.complexTaps ? 2 : 1;
    for (int part = 0; part < parts; ++part) {
        long double sum = 0;
        for (int64_t tap = 0; tap < step.tapCount(); ++tap) {
            double& own = step.taps[tap * parts + part];
            const double added = std::exchange(own, double(sum));
            sum += added;
            sum -= tap != middle ? 0 : part == 0 ? gain.real() : gain.imag();
        }
    }
}

/// In double, and without an FFT of its own.
Number firstOutputOf(const Context& context, const ConvolveStep& step, const SampleSource& input) {
    const IndexRange range =
        mirroredRange({step.delay + 1 - step.tapCount(), step.delay + 1}, input.sampleCount());
    std::vector<double> values((range.end - range.first) * input.parts());
    BlockReader(samplesFrom(*context.backend, input, Precision::Double, context.control.stop))
        .readValues(range.first, values);
    const int64_t count = input.sampleCount();
    long double i = 0;
    long double q = 0;
    for (int64_t tap = 0; tap < step.tapCount(); ++tap) {
        const int64_t at = mirrored(step.delay - tap, count) - range.first;
        const Number value = input.complex ? Number(values[2 * at], values[2 * at + 1]) : values[at];
        const Number weight =
            step.complexTaps ? Number(step.taps[2 * tap], step.taps[2 * tap + 1]) : step.taps[tap];
        i += (weight * value).real();
        q += (weight * value).imag();
    }
    return {double(i), double(q)};
}

/// A running sum of a filter's outputs would take the filter twice, and in double, lest its rounding add up.
/// The sum of its taps is itself a filter, which needs neither. None if the input is no plain filter, or if a
/// gap lies within reach of the first sample.
std::optional<SampleSource> sumOfFiltered(const ChannelCall& call, const Channel& input) {
    const SampleSource& source = input.source;
    const auto* filter = source.recipe ? std::get_if<ConvolveStep>(&source.recipe->step) : nullptr;
    if (filter == nullptr || filter->down != 1 || source.zero != 0 || call.context.backend == nullptr)
        return std::nullopt;
    const SampleSource& beneath = source.recipe->inputs[0];
    const int64_t count = input.sampleCount();
    // Output n of the filter is centred on its input n + lead.
    const int64_t lead = filter->delay - filter->tapCount() / 2;
    const ConvolveStep area = designAreaOfStep();
    if (lead < area.tapCount() || lead + count > beneath.sampleCount() ||
        filter->tapCount() + area.tapCount() > maxTaps)
        return std::nullopt;

    ConvolveStep step = joined(*filter, area);
    const auto [gainI, gainQ] = filter->tapSum();
    // A filter that stops an offset leaves only rounding of it.
    const Number gain = std::hypot(gainI, gainQ) < 1e-13 ? 0 : Number(gainI, gainQ);
    sumTaps(step, gain, step.delay - lead);
    // Taps of unit power give the filter's rounding its usual size, which a cross-check expects.
    const double scale =
        std::sqrt(std::inner_product(step.taps.begin(), step.taps.end(), step.taps.begin(), 0.0));
    for (double& tap : step.taps)
        tap /= scale;
    const Number first = firstOutputOf(call.context, step, beneath);
    if (!std::isfinite(std::abs(first)))
        return std::nullopt;

    NamedChannels parts{{"x", {.source = recipeSource({std::move(step), {beneath}}, source.complex, count)}}};
    std::string text = fmt::format("(x - {}) * {}", textOf(first), scale);
    if (gain != 0.0) {
        const Channel centred{.source = recipeSource({JoinStep{lead}, {beneath}}, beneath.complex, count)};
        parts["sum_of_input"] = processedChannel(call, centred, runningSum());
        text += fmt::format(" + {} * sum_of_input", textOf(gain));
    }
    SampleSource sum = compile(call.context, text, parts).channel.value().source;
    sum.gain = source.gain;
    return sum;
}

} // namespace

SampleSource integralOf(const ChannelCall& call, const Channel& input) {
    std::optional<SampleSource> sum = sumOfFiltered(call, input);
    if (!sum)
        sum = processedChannel(call, convolved(input, designAreaOfStep(), input.sampleCount()), runningSum())
                  .source;
    sum->gain /= input.rateOrOne();
    return *sum;
}

} // namespace sidelobe::calculator
