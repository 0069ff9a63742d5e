// Causal filters, which start from rest.

#include "core/calculator/steps.h"
#include "core/compute/backend_samples.h"
#include "core/dsp/iir.h"
#include "core/dsp/weighting_filter.h"
#include "core/signal/block_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe::calculator {
namespace {

constexpr int mostOrder = 20;
/// Nearer to the unit circle, a double would hold fewer than six digits of a pole's decay.
constexpr double leastMargin = 1e-10;

int wholeIn(const ChannelCall& call, size_t number, const char* what, int most) {
    const double value = call.numberOr(number, 1);
    if (value < 1 || value > most || value != std::floor(value))
        throw call.faultIn(number, fmt::format("{} must be a whole number from 1 to {}.", what, most));
    return int(value);
}

int orderIn(const ChannelCall& call, size_t number) {
    return wholeIn(call, number, "The order", mostOrder);
}

/// How many samples are missing before the first that is not. 0 if all are.
int64_t missingAtStart(const Context& context, const SampleSource& source) {
    const BlockReader reader(samplesFrom(*context.backend, source, context.precision, context.control.stop));
    const int64_t count = source.sampleCount();
    std::vector<double> values;
    for (int64_t first = 0; first < count; first += std::ssize(values) / source.parts()) {
        context.control.throwIfStopped();
        values.resize(std::min(std::clamp<int64_t>(64 * first, 16, 1 << 20), count - first) * source.parts());
        reader.readValues(first, values);
        const auto found = std::ranges::find_if(values, [](double value) { return std::isfinite(value); });
        if (found != values.end())
            return first + (found - values.begin()) / source.parts();
    }
    return 0;
}

Operand through(const ChannelCall& call, const Cascade& cascade) {
    if (cascade.margin() < leastMargin)
        throw Fault{
            call.syntax.namePlace,
            "This filter is too narrow, or too near to 0 or half the rate, to be computed at this rate. "
            "Widen it, or change the rate with resample() first."};
    if (call.context.backend == nullptr)
        return {inPlaceOf(call.input)};
    // A channel that starts late starts from rest there, and has no gap to recover from.
    const SampleSource& source = call.input.source;
    const int64_t count = source.sampleCount();
    const int64_t late = missingAtStart(call.context, source);
    const Channel recorded = withSource(call.input, movedLater(source, -late, count - late));
    return {withSource(call.input,
                       movedLater(processedChannel(call, recorded, cascade.finish()).source, late, count))};
}

template <Cascade (*Design)(double, int)>
Operand butterworth(const ChannelCall& call) {
    const double edge = edgeIn(call, 0) / call.input.rateOrOne();
    return through(call, Design(edge, orderIn(call, 1)));
}

Operand bandpass(const ChannelCall& call) {
    const std::array band = bandIn(call);
    const std::array edgesHz{edgeIn(call, 0), edgeIn(call, 1)};
    if (band[0] < 0 && band[1] > 0)
        throw call.faultIn(0,
                           "This filter is the same on both sides of the centre, so the band must lie on one "
                           "side. Use butter_lowpass() for a band around the centre.");
    const auto [lowHz, highHz] = std::ranges::minmax(edgesHz);
    const double rateHz = call.input.rateOrOne();
    return through(call, butterworthBandpass(lowHz / rateHz, highHz / rateHz, orderIn(call, 2)));
}

Operand notch(const ChannelCall& call) {
    const double rateHz = call.input.rateOrOne();
    const double firstHz = edgeIn(call, 0);
    const double widthHz = positiveIn(call, 1);
    if (widthHz >= rateHz / 2)
        throw call.faultIn(1, "The width must be less than half the sample rate.");
    // The samples of a real channel from zoom() lie below the frequencies on its axis.
    const double spacingHz = firstHz + (call.input.source.complex ? 0 : call.input.offsetHz());
    const int harmonics = wholeIn(call, 2, "The count of harmonics", INT32_MAX);
    std::vector<double> frequencies{firstHz / rateHz};
    for (int at = 1; at < harmonics && spacingHz > 0 && firstHz + at * spacingHz < rateHz / 2 * (1 - 1e-9);
         ++at) {
        if (at == maxSections)
            throw call.faultIn(2, fmt::format("There may be at most {} notches.", maxSections));
        frequencies.push_back((firstHz + at * spacingHz) / rateHz);
    }
    return through(call, notches(frequencies, widthHz / rateHz));
}

template <Cascade (*Design)(double)>
Operand weighted(const ChannelCall& call) {
    requireRate(call);
    const expression::Place place = call.syntax.arguments[0].place;
    if (call.input.offsetHz() != 0)
        throw Fault{place,
                    fmt::format("{}() needs a channel whose frequencies count from 0 Hz. Apply it before "
                                "zoom() or band().",
                                call.syntax.name)};
    if (call.input.rateOrOne() < leastWeightingRateHz)
        throw Fault{place, fmt::format("{}() is for sound, and needs a sample rate of at least {} Hz.",
                                       call.syntax.name, leastWeightingRateHz)};
    return through(call, Design(call.input.rateOrOne()));
}

const ChannelFunction table[] = {
    {"butter_lowpass", "x, hz, order", "A causal Butterworth low-pass, 3 dB down at hz",
     butterworth<butterworthLowpass>},
    {"butter_highpass", "x, hz, order", "A causal Butterworth high-pass, 3 dB down at hz",
     butterworth<butterworthHighpass>},
    {"butter_bandpass", "x, low, high, order", "A causal Butterworth band-pass, 3 dB down at low and high",
     bandpass},
    {"notch", "x, hz, width_hz, [harmonics]", "Removes hz, and its multiples up to harmonics times hz",
     notch},
    {"aweight", "x", "The A weighting of sound, by IEC 61672-1", weighted<aWeightingFilter>},
    {"cweight", "x", "The C weighting of sound, by IEC 61672-1", weighted<cWeightingFilter>},
};

} // namespace

std::span<const ChannelFunction> recursiveFunctions() {
    return table;
}

} // namespace sidelobe::calculator
