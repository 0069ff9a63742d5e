#include "core/analyses/baseband.h"

#include "core/calculator/calculator.h"
#include "core/compute/backend_samples.h"
#include "core/dsp/prediction/bridge.h"
#include "core/spectra/bridged_source.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {

Channel bridgedChannel(Measuring& measuring, const Missing& missing) {
    const Precision precision = settingsFrom(measuring.given).precision;
    Channel channel = measuring.channel();

    measuring.checkMissing(missing);
    warnOfMissing(channel, missing, measuring.result.report);
    channel.source =
        readableOn(measuring.backend,
                   bridgedSource(channel.source, measuring.range(), missing, measuring.control), precision);
    return channel;
}

Baseband basebandOf(Measuring& measuring, const Channel& bridged, Interval bandHz) {
    Channel input = bridged;
    input.centerHz = bridged.offsetHz();
    input.rateHz = bridged.rateOrOne();
    // band() leaves alone a complex channel that it could not slow down.
    const bool nearlyAll = bandHz.size() > 0.8 * measuring.rateHz() && bandHz != measuring.wholeBand();
    const std::string expression =
        fmt::format("{}(x, {}, {})", nearlyAll ? "bandpass" : "band", bandHz.low, bandHz.high);
    Channel band = calculate(measuring.backend, expression, {{"x", input}},
                             settingsFrom(measuring.given).precision, measuring.control)
                       .channel.value();
    const double decimation = std::round(measuring.rateHz() / band.rateOrOne());
    const SampleRange range{
        int64_t(std::ceil(double(measuring.range().first) / decimation)),
        std::min(int64_t(std::ceil(double(measuring.range().end) / decimation)), band.sampleCount())};
    return {std::move(band), range, decimation, bandHz};
}

Baseband basebandOf(Measuring& measuring, Interval bandHz) {
    const Missing missing =
        findMissing(measuring.channel().source, measuring.range(), bridgeContext, {measuring.control.stop});
    return basebandOf(measuring, bridgedChannel(measuring, missing), bandHz);
}

} // namespace sidelobe
