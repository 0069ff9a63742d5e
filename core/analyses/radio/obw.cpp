#include "core/analyses/spectral/offsets.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// The band that leaves `share` of the span's power below it, and as much above.
Interval occupiedBand(const Bins& bins, Interval spanHz, double share) {
    const double outside = share * bins.power(spanHz);
    const auto edgeFrom = [&](int64_t bin, int64_t last, int direction) {
        double left = outside;
        for (;; bin += direction) {
            const double power = bins.powers[bin] * shareOf(bins.resolution, bin, spanHz);
            if (power > left || bin == last) {
                const double edge = double(bin) + direction * (std::min(left / power, 1.0) - 0.5);
                return std::clamp(bins.resolution.axis.at(edge), spanHz.low, spanHz.high);
            }
            left -= power;
        }
    };
    const int64_t first = bins.binAt(spanHz.low);
    const int64_t last = bins.binAt(spanHz.high);
    return {edgeFrom(first, last, 1), edgeFrom(last, first, -1)};
}

/// Between the outermost places where the spectrum is that far below its top. An end is NaN if the spectrum
/// has not fallen so far by the end of the span.
Interval bandWithin(const Bins& bins, Interval spanHz, double downDb) {
    const int64_t first = bins.binAt(spanHz.low);
    const int64_t last = bins.binAt(spanHz.high);
    const double threshold = *std::max_element(bins.powers.begin() + first, bins.powers.begin() + last + 1) *
                             std::pow(10, -downDb / 10);
    const auto edgeFrom = [&](int64_t start, int direction) -> double {
        int64_t bin = start;
        while (bins.powers[bin] < threshold)
            bin += direction;
        if (bin == start)
            return NAN;
        const double inside = powerDb(bins.powers[bin]);
        const double beyond =
            (inside - powerDb(threshold)) / (inside - powerDb(bins.powers[bin - direction]));
        return bins.resolution.axis.at(double(bin) - direction * beyond);
    };
    return {edgeFrom(first, 1), edgeFrom(last, -1)};
}

Bins powersOf(const Measuring& measuring, const Spectrum& spectrum) {
    Bins bins(spectrum);
    // Otherwise the pass is without DC, and a low tone may lie in its lobe.
    if (!measuring.complex() && measuring.given.has("detrend"))
        bins.dropDc();
    return bins;
}

/// The size that puts enough bins across the signal that this spectrum shows. None if it shows none.
std::optional<int64_t> sizeFor(const Measuring& measuring, const Spectrum& spectrum, Interval spanHz,
                               double share) {
    constexpr double wantedBins = 200;
    const Bins bins = powersOf(measuring, spectrum);
    if (!(bins.power(spanHz) > 1e-12 * Bins(spectrum).total()))
        return std::nullopt;
    const double wanted = wantedBins * measuring.rateHz() / occupiedBand(bins, spanHz, share).size();
    return sizeOfAtLeast(std::min(wanted, double(measuring.range().count()) / 8));
}

/// Many frames keep the trace smooth. They get longer only if the signal turns out to be narrow.
Bins takeFittingPowers(Measuring& measuring, Interval spanHz, double share) {
    constexpr int64_t glanceSamples = 1 << 19;
    const SampleRange range = measuring.range();
    AnalysisSettings settings{.size = sizeOfAtLeast(std::clamp(double(range.count()) / 64, 256.0, 16384.0))};
    // A glance at the start of a long selection mostly spares the second pass.
    if (leavesSize(measuring.given) && range.count() > 8 * glanceSamples) {
        const Framing glance =
            spectrumFraming(measuring.channel(), {range.first, range.first + glanceSamples}, settings);
        const FramesResult seen = runFrames(measuring.backend, glance.job, {measuring.control.stop});
        measuring.result.report.add(seen.report);
        if (seen.frameCounts(0)[0] > 0) {
            const Spectrum spectrum = spectrumFrom(measuring.channel(), glance, settings.scale, seen);
            settings.size = std::max(settings.size, sizeFor(measuring, spectrum, spanHz, share).value_or(0));
        }
    }
    const auto take = [&] {
        TakenSpectrum pass = takeSpectrum(measuring, settings);
        return !measuring.complex() || spanHz.contains(measuring.centerHz())
                   ? withoutDcSpike(measuring, std::move(pass))
                   : pass;
    };
    TakenSpectrum pass = take();
    const std::optional<int64_t> finer = sizeFor(measuring, pass.spectrum, spanHz, share);
    if (!finer)
        throw measuring.noAnswer("holds no signal in that span.");
    if (leavesSize(measuring.given) && *finer > settings.size) {
        settings.size = *finer;
        pass = take();
    }
    return powersOf(measuring, keep(measuring, std::move(pass)));
}

void checkOccupied(Measuring& measuring, const Bins& bins, Interval spanHz, Interval occupiedHz,
                   double share) {
    if (occupiedHz.size() < 10 * bins.resolution.rbwHz)
        measuring.warn(
            fmt::format("The bandwidth is not much more than the resolution of {}, so the signal may "
                        "be narrower. A longer selection would tell.",
                        measuring.frequencyText(bins.resolution.rbwHz)));
    std::vector<double> powers(bins.powers.begin() + bins.binAt(spanHz.low),
                               bins.powers.begin() + bins.binAt(spanHz.high) + 1);
    const auto low = powers.begin() + std::ssize(powers) / 10;
    std::ranges::nth_element(powers, low);
    if (*low * double(powers.size()) > share * bins.power(spanHz))
        measuring.warn(
            "The noise floor holds much of the power that may lie outside the bandwidth, and widens "
            "it, or the signal fills the span. Give a span about the signal with --from and --to, or "
            "select a burst.");
}

void run(Measuring& measuring) {
    const double percent = *measuring.given.number("percent");
    if (percent <= 0 || percent >= 100)
        throw measuring.given.refusal("percent", "between 0 and 100");
    const double downDb = std::abs(*measuring.given.number("xdb"));
    const double share = (1 - percent / 100) / 2;
    const Interval spanHz = measuring.band();
    const Bins bins = takeFittingPowers(measuring, spanHz, share);
    const Interval occupiedHz = occupiedBand(bins, spanHz, share);
    const Interval downHz = bandWithin(bins, spanHz, downDb);
    checkOccupied(measuring, bins, spanHz, occupiedHz, share);

    const std::string down = fmt::format("{:g} dB", downDb);
    measuring.add(measuring.frequency("bandwidth_hz", fmt::format("{:g} % bandwidth", percent)),
                  occupiedHz.size());
    measuring.add(measuring.frequency("low_hz", "From"), occupiedHz.low);
    measuring.add(measuring.frequency("high_hz", "To"), occupiedHz.high);
    measuring.add(measuring.frequency("center_hz", "Middle"), occupiedHz.center());
    measuring.add(measuring.level("rms", "Level of the span"), std::sqrt(bins.power(spanHz)));
    measuring.add(measuring.frequency("xdb_bandwidth_hz", down + " bandwidth"), downHz.size());
    measuring.add(measuring.frequency("xdb_low_hz", down + " from"), downHz.low);
    measuring.add(measuring.frequency("xdb_high_hz", down + " to"), downHz.high);
    measuring.result.plottedHz = spanHz;
    measuring.result.marks.push_back({fmt::format("{:g} %", percent), occupiedHz});
    for (const double edgeHz : {downHz.low, downHz.high})
        if (std::isfinite(edgeHz))
            measuring.result.marks.push_back({"−" + down, Interval{edgeHz, edgeHz}});
    if (std::isnan(downHz.size()))
        measuring.note(fmt::format("The spectrum does not fall by {} within the span.", down));
    else if (downHz.size() > 0.9 * spanHz.size() && occupiedHz.size() < 0.5 * spanHz.size())
        measuring.warn(fmt::format(
            "Noise or other signals come within {} of the top, and decide that bandwidth.", down));
}

} // namespace

Analysis obwAnalysis() {
    const ParameterList own{{.name = "percent",
                             .valueName = "P",
                             .help = "The part of the power that lies inside the bandwidth",
                             .label = "Percent",
                             .initial = "99"},
                            {.name = "xdb",
                             .valueName = "DB",
                             .help = "How far below the top the x-dB bandwidth is taken",
                             .label = "x dB",
                             .initial = "26"}};
    return {.name = "obw",
            .title = "Occupied bandwidth",
            .summary = "The occupied bandwidth and the x-dB bandwidth",
            .example = "capture.cu8 --rate 2.4M --start 0.41 --end 0.43 --percent 99",
            .parameters = own + bandParameters("the span that is searched", "all"),
            .run = run};
}

} // namespace sidelobe
