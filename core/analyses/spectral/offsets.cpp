#include "core/analyses/spectral/offsets.h"

#include "core/calculator/calculator.h"
#include "core/spectra/large_offset.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

SampleSource lessItsMean(Measuring& measuring, const Origin& origin) {
    SampleSource source = origin.channel.source;
    std::array<double, summary::Fields> sums{};
    measuring.result.report.add(measuring.backend.samples(
        {source, origin.range.first, origin.range.count(), origin.settings.precision, true}, sums,
        {measuring.control.stop}));
    const double count = sums[summary::Count];
    if (source.complex) {
        const std::string expression =
            fmt::format("x - ({}) - ({}) * j", sums[summary::SumI] / count, sums[summary::SumQ] / count);
        return calculate(measuring.backend, expression, {{"x", origin.channel}}).channel.value().source;
    }
    source.zero += sums[summary::SumI] / count / source.gain;
    return source;
}

int64_t highestIn(const Bins& bins, SampleRange range) {
    const auto powers = bins.powers.begin();
    return std::max_element(powers + range.first, powers + range.end) - powers;
}

bool hasDcSpike(const Bins& bins) {
    const SampleRange wider = offsetBins(bins.resolution, 2);
    const double beside =
        bins.powers[wider.end - 1] + (bins.resolution.complex ? bins.powers[wider.first] : 0);
    return bins.powers[highestIn(bins, offsetBins(bins.resolution))] > std::max(beside, 1e-4 * bins.total());
}

/// Lowers DC's lobe, and the steep skirt of a drift, to the level beside that.
void dropDrift(Bins& bins) {
    const int64_t center = bins.resolution.axis.centerBin;
    const auto lobe = int64_t(std::ceil(lobeBins(bins.resolution.window)));
    for (const int64_t side : {-1, 1}) {
        const int64_t reach = side < 0 ? center : bins.count() - 1 - center;
        const auto at = [&](int64_t distance) -> double& { return bins.powers[center + side * distance]; };
        int64_t edge = std::min(lobe, reach);
        while (edge < reach && at(edge + 1) < at(edge) * std::pow(double(edge) / double(edge + 1), 2))
            ++edge;
        for (int64_t distance = 0; distance < edge; ++distance)
            at(distance) = std::min(at(distance), at(edge));
    }
}

/// Of what a pass without the mean has in DC's lobe, the share that is a signal. In the longest frames, a
/// signal makes two cycles or more, or turns one way about the centre of an IQ signal.
double signalShareOf(Measuring& measuring, const TakenSpectrum& centred) {
    const Bins coarse(centred.spectrum);
    const SampleRange lobe = offsetBins(coarse.resolution, 1);
    const Interval lobeHz{coarse.frequencyAt(lobe.first), coarse.frequencyAt(lobe.end - 1)};
    Origin origin = centred.origin;
    origin.settings = {.size = std::min(origin.range.count(), maxChosenSize), .overlap = evenOverlap({})};
    Bins fine(retakeSpectrum(measuring, origin).spectrum);
    const int64_t center = fine.resolution.axis.centerBin;
    const int64_t top = highestIn(fine, {fine.binAt(lobeHz.low), fine.binAt(lobeHz.high) + 1});
    const bool turns = measuring.complex() && top != center && 2 * center - top < fine.count() &&
                       fine.powers[top] > 10 * fine.powers[2 * center - top];
    if (std::abs(top - center) >= 2 || turns)
        return 1;
    const double all = fine.power(lobeHz);
    dropDrift(fine);
    return fine.power(lobeHz) / all;
}

} // namespace

TakenSpectrum withoutMean(Measuring& measuring, const TakenSpectrum& pass) {
    Origin origin = pass.origin;
    origin.channel.source = lessItsMean(measuring, origin);
    return retakeSpectrum(measuring, origin);
}

TakenSpectrum withoutDc(Measuring& measuring, TakenSpectrum pass) {
    if (measuring.given.has("detrend"))
        return pass;
    measuring.note("DC is taken for an offset, and not for a carrier.");
    TakenSpectrum centred = withoutMean(measuring, pass);
    const Bins bins(centred.spectrum);
    if (!(bins.total() > 1e-20 * Bins(pass.spectrum).total()))
        throw measuring.noAnswer("holds no signal but DC. If that is its carrier, give --detrend none.");
    if (!hasDcSpike(bins))
        return centred;
    const double share = signalShareOf(measuring, centred);
    Bins kept = bins;
    dropDrift(kept);
    for (int64_t bin = 0; bin < bins.count(); ++bin)
        kept.powers[bin] = std::max(kept.powers[bin], share * bins.powers[bin]);
    kept.writeTo(centred.spectrum);
    return centred;
}

TakenSpectrum withoutDcSpike(Measuring& measuring, TakenSpectrum pass) {
    return hasDcSpike(Bins(pass.spectrum)) ? withoutDc(measuring, std::move(pass)) : pass;
}

} // namespace sidelobe
