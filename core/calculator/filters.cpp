#include "core/calculator/steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe::calculator {
namespace {

/// The default transition, as a share of the edge's frequency or of the band's width.
constexpr double transitionShare = 0.15;

double nyquistOf(const Channel& channel) {
    return channel.rateOrOne() / 2;
}

/// Reads the two optional numbers from `number` on. No transition may be wider than `roomHz`.
BandFilter shapeOf(const ChannelCall& call, size_t number, double widthHz, double roomHz) {
    BandFilter filter{.width = positiveIn(call, number, std::min(widthHz, roomHz)),
                      .rejectionDb = call.numberOr(number + 1, defaultRejectionDb)};
    if (filter.width > roomHz)
        throw call.faultIn(number, fmt::format("There is room for a transition of at most {} here.",
                                               frequencyText(roomHz, call.input)));
    if (filter.rejectionDb < 20 || filter.rejectionDb > 200)
        throw call.faultIn(number + 1, "The rejection must be from 20 to 200 dB.");
    if (filter.rejectionDb > 120 && call.context.precision == Precision::Single)
        call.context.report.warn("A rejection of more than 120 dB needs double precision.");
    return filter;
}

/// A low edge would take too many taps at the usual share, so its transition may grow to half of it.
double skirtBelow(const ChannelCall& call, double edgeHz) {
    const double fewestHz = 8 * call.input.rateOrOne() / double(maxTaps);
    return std::clamp(fewestHz, transitionShare * edgeHz, edgeHz / 2);
}

Channel passBelow(const ChannelCall& call, double edgeHz, size_t optionsFrom) {
    BandFilter filter = shapeOf(call, optionsFrom, skirtBelow(call, edgeHz), nyquistOf(call.input) - edgeHz);
    filter.low = -edgeHz;
    filter.high = edgeHz;
    return filtered(call, call.input, filter);
}

Channel passAbove(const ChannelCall& call, double edgeHz, size_t optionsFrom) {
    BandFilter filter = shapeOf(call, optionsFrom, skirtBelow(call, edgeHz), edgeHz);
    filter.high = edgeHz - filter.width;
    filter.low = -filter.high;
    filter.inverted = true;
    return filtered(call, call.input, filter);
}

Operand bandpass(const ChannelCall& call) {
    const auto [lowHz, highHz] = bandIn(call);
    const double nyquistHz = nyquistOf(call.input);
    const bool real = !call.input.source.complex;
    if (highHz - lowHz == (real ? 1 : 2) * nyquistHz)
        return {call.input};
    if (real && lowHz == 0)
        return {passBelow(call, highHz, 2)};
    if (real && highHz == nyquistHz)
        return {passAbove(call, lowHz, 2)};
    const double roomHz = real ? std::min(lowHz, nyquistHz - highHz) : nyquistHz - (highHz - lowHz) / 2;
    const double widthHz = std::min(transitionShare * (highHz - lowHz), real ? lowHz / 2 : HUGE_VAL);
    BandFilter filter = shapeOf(call, 2, widthHz, roomHz);
    filter.low = lowHz;
    filter.high = highHz;
    filter.mirrored = real;
    return {filtered(call, call.input, filter)};
}

Operand bandstop(const ChannelCall& call) {
    const auto [lowHz, highHz] = bandIn(call);
    const bool fromZero = lowHz == 0;
    const bool toNyquist = highHz == nyquistOf(call.input);
    if (!call.input.source.complex && fromZero && toNyquist)
        throw call.faultIn(1, "This would stop every frequency.");
    if (!call.input.source.complex && (fromZero || toNyquist))
        return {fromZero ? passAbove(call, highHz, 2) : passBelow(call, lowHz, 2)};
    BandFilter filter = shapeOf(call, 2, transitionShare * (highHz - lowHz), (highHz - lowHz) / 2);
    filter.low = lowHz + filter.width;
    filter.high = highHz - filter.width;
    filter.mirrored = !call.input.source.complex;
    filter.inverted = true;
    return {filtered(call, call.input, filter)};
}

Channel shifted(const ChannelCall& call, const Channel& input, double byHz) {
    return withSource(input,
                      sourceOf(call.context, fmt::format("x * exp(j * 2 * pi * {} * t)", byHz), input));
}

/// Keeps `passHz` on either side of `centerHz`, stops all from `stopHz`, and lowers the rate by a whole
/// factor to no less than `leastRateHz`. Large factors take stages, so that no filter is long.
Channel decimated(const ChannelCall& call, double centerHz, double passHz, double stopHz,
                  double leastRateHz) {
    constexpr int64_t stageFactor = 16;
    Channel channel = call.input;
    while (channel.rateOrOne() >= 4 * stageFactor * leastRateHz) {
        const double aliasHz = channel.rateOrOne() / stageFactor - stopHz;
        channel =
            filtered(call, channel, {centerHz - stopHz, centerHz + stopHz, aliasHz - stopHz}, stageFactor);
    }
    const double widthHz = std::min(stopHz, nyquistOf(channel)) - passHz;
    const auto down = std::max<int64_t>(1, int64_t(channel.rateOrOne() / leastRateHz * (1 + 1e-14)));
    return filtered(call, channel, {centerHz - passHz, centerHz + passHz, widthHz}, down);
}

SampleSource resampled(const Context& context, const SampleSource& input, ResampleStep step, int64_t count) {
    constexpr int64_t longestLead = 1 << 16;
    // Only after a whole multiple of `down` does an output fall on an input sample again.
    const Polyphase shape = step.polyphase;
    const int64_t periods = shape.width / 2 / shape.down + 1;
    if (context.backend == nullptr || periods * shape.down > longestLead)
        return recipeSource({std::move(step), {input}}, input.complex, count);
    const SampleSource longer = continued(context, input, shape.width / 2, periods * shape.down);
    const int64_t skipped = periods * shape.up;
    return recipeSource(
        {JoinStep{skipped}, {recipeSource({std::move(step), {longer}}, input.complex, skipped + count)}},
        input.complex, count);
}

Operand resample(const ChannelCall& call) {
    requireRate(call);
    const double fromHz = call.input.rateOrOne();
    const double toHz = positiveIn(call, 0);
    const double count = std::ceil(double(call.input.sampleCount()) * toHz / fromHz * (1 - 1e-15));
    if (toHz > 1e6 * fromHz || toHz < 1e-9 * fromHz || count > 0x1p52)
        throw call.faultIn(0, "The rate may be raised at most a million times, or lowered 10^9 times.");
    if (toHz == fromHz)
        return {call.input};

    const double edgeHz = std::min(fromHz, toHz) / 2;
    const double passHz = 0.9 * edgeHz;
    Channel channel = toHz < fromHz ? decimated(call, 0, passHz, edgeHz, toHz) : call.input;
    const double middleHz = channel.rateOrOne();
    const auto [up, down] = nearestRatio(toHz / middleHz);
    if (up != down) {
        // Once the steep filter has run, only the images of what it left have to go.
        const double stopHz = toHz < fromHz ? middleHz - edgeHz : edgeHz;
        ResampleStep step =
            designResampler(up, down, passHz / middleHz, stopHz / middleHz, defaultRejectionDb);
        channel =
            withSource(channel, resampled(call.context, channel.source, std::move(step), int64_t(count)));
    }
    channel.rateHz = toHz;
    return {channel};
}

/// The band, moved so that its middle is at `toHz`, at a rate of at least `widths` times its width.
Channel extracted(const ChannelCall& call, double widths, double toHz) {
    requireRate(call);
    const auto [lowHz, highHz] = bandIn(call);
    const double middleHz = (lowHz + highHz) / 2;
    const double widthHz = highHz - lowHz;
    const bool real = !call.input.source.complex;
    if (widthHz < 1e-9 * call.input.rateOrOne())
        throw call.faultIn(1, "The band must be at least 10^-9 of the sample rate wide.");
    if (widthHz * 1.25 > call.input.rateOrOne())
        return call.input;
    // A real signal's mirror image begins as far beyond 0 or half the rate as the band ends before it.
    const double imageHz = real ? 2 * std::min(lowHz, nyquistOf(call.input) - highHz) : HUGE_VAL;
    const double skirtHz = std::clamp(imageHz, widthHz / (imageHz > 0 ? 2000 : 200), widthHz / 8);
    if (imageHz < skirtHz)
        call.context.report.warn(
            fmt::format("{}() is wrong within {} of 0 and of half the rate, where a real signal "
                        "meets its mirror image.",
                        call.syntax.name, frequencyText(skirtHz, call.input)));
    Channel band = decimated(call, middleHz, widthHz / 2, widthHz / 2 + skirtHz, widths * widthHz);
    band.source.gain = real ? 2 : 1;
    band = shifted(call, band, toHz - middleHz);
    band.centerHz = call.input.offsetHz() + middleHz - toHz;
    return band;
}

Operand zoom(const ChannelCall& call) {
    if (call.input.source.complex)
        return {extracted(call, 1.25, 0)};
    const auto [lowHz, highHz] = bandIn(call);
    const double widthHz = highHz - lowHz;
    requireRate(call);
    // A band near 0 needs no shift, and a wide one gains nothing by it.
    if (lowHz < widthHz / 2 || 5 * widthHz > call.input.rateOrOne()) {
        ChannelCall slower = call;
        if (5 * highHz <= call.input.rateOrOne())
            slower.input = decimated(call, 0, highHz, 1.25 * highHz, 2.5 * highHz);
        return bandpass(slower);
    }
    const Channel band = extracted(call, 2.5, 0.625 * widthHz);
    return {withSource(band, sourceOf(call.context, "real(x)", band))};
}

Operand envelope(const ChannelCall& call) {
    const Channel signal = analytic(call, positiveIn(call, 0, defaultLowestHz(call.input)));
    Channel magnitude = withSource(signal, sourceOf(call.context, "abs(x)", signal));
    magnitude.centerHz.reset();
    return {magnitude};
}

const ChannelFunction table[] = {
    {"lowpass", "x, hz, [transition], [db]", "Keeps the frequencies up to hz",
     [](const ChannelCall& call) { return Operand{passBelow(call, edgeIn(call, 0), 1)}; }},
    {"highpass", "x, hz, [transition], [db]", "Keeps the frequencies from hz up",
     [](const ChannelCall& call) { return Operand{passAbove(call, edgeIn(call, 0), 1)}; }},
    {"bandpass", "x, low, high, [transition], [db]", "Keeps the frequencies from low to high", bandpass},
    {"bandstop", "x, low, high, [transition], [db]", "Keeps the frequencies outside low to high", bandstop},
    {"shift", "x, hz", "Moves the spectrum up by hz; the result is complex",
     [](const ChannelCall& call) { return Operand{shifted(call, call.input, call.numbers[0])}; }},
    {"resample", "x, rate", "The same signal at another sample rate", resample},
    {"band", "x, low, high", "That band as a slower, complex channel",
     [](const ChannelCall& call) { return Operand{extracted(call, 1.25, 0)}; }},
    {"zoom", "x, low, high", "That band as a slower channel with the same levels and frequencies", zoom},
    {"envelope", "x, [lowest]", "The magnitude of the analytic signal", envelope},
};

} // namespace

std::span<const ChannelFunction> filterFunctions() {
    return table;
}

} // namespace sidelobe::calculator
