#include "core/analyses/rounding.h"
#include "core/analyses/spectral/offsets.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace sidelobe {
namespace {

/// The powers of the bins in the span, with NaN for those that DC or a tone reaches.
std::vector<double> powersBesideTones(Measuring& measuring, const Spectrum& spectrum, Interval spanHz) {
    const Bins bins(spectrum);
    const int64_t first = bins.binAt(spanHz.low);
    std::vector<double> powers(bins.powers.begin() + first,
                               bins.powers.begin() + bins.binAt(spanHz.high) + 1);
    const auto reach = int64_t(std::ceil(lobeBins(spectrum.resolution.window)));
    const auto leaveOut = [&](int64_t middle, int64_t bySide) {
        for (int64_t bin = middle - bySide; bin <= middle + bySide; ++bin)
            if (bin >= first && bin - first < std::ssize(powers))
                powers[bin - first] = NAN;
    };
    leaveOut(spectrum.resolution.axis.centerBin, reach);
    // The last bin of a real signal is half as wide.
    if (!measuring.complex())
        leaveOut(bins.count() - 1, 0);
    int tones = 0;
    for (const Peak& peak : findPeaks(spectrum, bins.count())) {
        leaveOut(peak.bin, reach + 1);
        tones += spanHz.contains(peak.frequencyHz) ? 1 : 0;
    }
    if (tones > 0)
        measuring.note(fmt::format("Tones in the span were left out: {}.", tones));
    return powers;
}

/// The means of the bins within `reach` of each.
std::vector<double> smoothed(const std::vector<double>& powers, int64_t reach) {
    std::vector<double> means;
    means.reserve(powers.size());
    for (int64_t bin = 0; bin < std::ssize(powers); ++bin) {
        const auto first = powers.begin() + std::max<int64_t>(bin - reach, 0);
        const auto end = powers.begin() + std::min(bin + reach + 1, std::ssize(powers));
        means.push_back(std::reduce(first, end) / double(end - first));
    }
    return means;
}

/// Leaves out what clearly differs from the level at the marker, with its skirts: a modulated carrier or, if
/// the marker lies on one, the floor beside it. `scatter` is the relative variance of one bin, times the
/// number of bins that share it.
std::vector<double> likeTheMarker(const std::vector<double>& powers, int64_t marker, double scatter,
                                  bool spanIsGiven) {
    const int64_t count = std::ssize(powers);
    // Smoothing should leave 5 % of scatter, but must not blur the edge of a carrier.
    const int64_t reach = std::clamp<int64_t>(std::min(int64_t(200 * scatter), count / 32), 2, 256);
    const std::vector<double> levels = smoothed(powers, reach);
    std::vector<double> near(powers.begin() + std::max<int64_t>(marker - reach, 0),
                             powers.begin() + std::min(marker + reach + 1, count));
    const double usual = medianOf(near);
    const double deviation = std::sqrt(scatter / double(2 * reach + 1));
    // Whoever gives a span wants the mean over the slopes in it.
    const double clearly = (spanIsGiven ? 10 : 1.3) * std::exp(6 * deviation);
    const auto differs = [&](int64_t bin, double ratio) {
        return levels[bin] > ratio * usual || (!spanIsGiven && ratio * levels[bin] < usual);
    };
    std::vector<bool> leftOut(count);
    for (int64_t bin = 0; bin < count; ++bin) {
        if (leftOut[bin] || !differs(bin, clearly))
            continue;
        leftOut[bin] = true;
        for (const int64_t step : {-1, 1})
            for (int64_t next = bin + step; next >= 0 && next < count && differs(next, 1.1 + deviation);
                 next += step)
                leftOut[next] = true;
    }
    std::vector<double> kept;
    for (int64_t bin = 0; bin < count; ++bin)
        if (!leftOut[bin])
            kept.push_back(powers[bin]);
    return kept.empty() ? std::vector{usual} : kept;
}

/// The powers of the bins that hold the noise about the marker.
std::vector<double> noiseAbout(Measuring& measuring, const Spectrum& spectrum, Interval spanHz, double atHz,
                               double scatter) {
    std::vector<double> powers = powersBesideTones(measuring, spectrum, spanHz);
    const auto isLeftOut = [](double power) { return std::isnan(power); };
    const Bins bins(spectrum);
    const int64_t below = bins.binAt(atHz) - bins.binAt(spanHz.low);
    const int64_t marker = below - std::count_if(powers.begin(), powers.begin() + below, isLeftOut);
    std::erase_if(powers, isLeftOut);
    if (powers.empty())
        throw measuring.noAnswer("has only tones in that span. Give a wider one, or another frequency.");
    std::vector<double> kept =
        likeTheMarker(powers, std::min(marker, std::ssize(powers) - 1), scatter, measuring.given.has("span"));
    if (kept.size() < powers.size())
        measuring.note(fmt::format(
            "{} of the span were left out, where the level is not that at {}.",
            measuring.frequencyText(double(powers.size() - kept.size()) * spectrum.resolution.axis.stepHz),
            measuring.frequencyText(atHz)));
    return kept;
}

/// Whether the noise of the span lies so far under an offset that the window's sidelobes come near it.
bool offsetLeaksInto(const Bins& bins, Interval spanHz) {
    const auto first = bins.powers.begin() + bins.binAt(spanHz.low);
    const auto last = bins.powers.begin() + bins.binAt(spanHz.high);
    return *std::min_element(first, last + 1) < 1e-11 * bins.powers[bins.resolution.axis.centerBin];
}

void run(Measuring& measuring) {
    const double atHz = *measuring.given.number("at");
    const Interval whole = measuring.wholeBand();
    if (!whole.contains(atHz))
        throw measuring.given.refusal("at", "from " + measuring.bandText(whole));
    // The noise of real signals mostly changes with the ratio of frequencies.
    const double fittingHz = measuring.complex() || atHz == 0 ? whole.size() / 20 : atHz / 5;
    const double widthHz = measuring.given.positive("span").value_or(fittingHz);
    const Interval spanHz{std::max(atHz - widthHz / 2, whole.low), std::min(atHz + widthHz / 2, whole.high)};

    AnalysisSettings settings = powerSettings(measuring, spanHz.size() / 8);
    settings.window = {WindowKind::Kaiser, 16};
    TakenSpectrum pass = takeSpectrum(measuring, settings);
    if (!measuring.given.has("detrend") && offsetLeaksInto(Bins(pass.spectrum), spanHz))
        pass = withoutMean(measuring, pass);
    const Spectrum& spectrum = keep(measuring, std::move(pass));
    const Resolution& resolution = spectrum.resolution;
    const double noiseBins = resolution.rbwHz / resolution.axis.stepHz;
    const double frames = 1 + double(spectrum.averages - 1) *
                                  std::min(1.0, noiseBins * double(resolution.hop) / double(resolution.size));
    const std::vector<double> powers =
        noiseAbout(measuring, spectrum, spanHz, atHz, 1.4 * noiseBins / frames);
    const auto count = double(powers.size());
    const double density = std::reduce(powers.begin(), powers.end()) / count / resolution.axis.stepHz;
    const double uncertaintyDb = powerDb(1 + 2 / std::sqrt(std::max(count / noiseBins / 1.4, 1.0) * frames));

    measuring.add(measuring.level("density", "Density", Scale::Density), density);
    measuring.add(measuring.level("asd", "Its root", Scale::Asd), std::sqrt(density));
    measuring.add(ratioInDb("uncertainty_db", "Uncertainty (95 %)"), uncertaintyDb);
    measuring.add(measuring.frequency("low_hz", "From"), spanHz.low);
    measuring.add(measuring.frequency("high_hz", "To"), spanHz.high);
    measuring.result.marks.push_back({"Noise", spanHz});
    const std::string tooShort = fmt::format(
        "The selection is short for this span, so the density is uncertain by {:.1f} dB.", uncertaintyDb);
    if (uncertaintyDb > 3)
        measuring.doubt(DoubtKind::Averages, tooShort, {"density", "asd"});
    else if (uncertaintyDb > 1)
        measuring.warn(tooShort);
    if (density * whole.size() < roundingShare * Bins(spectrum).total())
        meetRounding(measuring);
}

} // namespace

Analysis noiseAnalysis() {
    return {
        .name = "noise",
        .title = "Noise density",
        .summary = "The density of the noise about one frequency, without the tones and carriers there",
        .example = "preamp.wav --at 1k --unit V",
        .parameters =
            {{.name = "at",
              .valueName = "HZ",
              .help = "The frequency",
              .label = "At",
              .required = true,
              .suggestion = Parameter::Suggestion::Middle},
             {.name = "span",
              .valueName = "HZ",
              .help =
                  "The width that is averaged (default: a fifth of the frequency; for IQ, 5 % of the rate)",
              .label = "Span"}},
        .run = run};
}

} // namespace sidelobe
