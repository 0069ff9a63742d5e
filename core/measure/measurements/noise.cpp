#include "core/measure/support/spectra.h"

#include <fmt/core.h>

#include <algorithm>

namespace sidelobe {
namespace {

/// The mean power of the bins in the span that no tone reaches, and how many those are.
std::pair<double, double> meanBesideTones(Measuring& measuring, const Spectrum& spectrum, Interval spanHz) {
    constexpr int64_t mostTones = 1000;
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
    for (const Peak& peak : findPeaks(spectrum, mostTones)) {
        leaveOut(peak.bin, reach + 1);
        tones += spanHz.contains(peak.frequencyHz) ? 1 : 0;
    }
    if (tones > 0)
        measuring.note(fmt::format("Tones in the span were left out: {}.", tones));
    std::erase_if(powers, [](double power) { return std::isnan(power); });
    if (powers.empty())
        throw measuring.noAnswer("has only tones in that span. Give a wider one, or another frequency.");
    double sum = 0;
    for (const double power : powers)
        sum += power;
    return {sum / double(powers.size()), double(powers.size())};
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
    settings.overlap = 0.75;
    const Spectrum& spectrum = keep(measuring, takeSpectrum(measuring, settings));
    const Resolution& resolution = spectrum.resolution;
    const auto [power, count] = meanBesideTones(measuring, spectrum, spanHz);
    const double density = power / resolution.axis.stepHz;
    const double noiseBins = resolution.rbwHz / resolution.axis.stepHz;
    const double frames = 1 + double(spectrum.averages - 1) *
                                  std::min(1.0, noiseBins * double(resolution.hop) / double(resolution.size));
    const double uncertaintyDb = powerDb(1 + 2 / std::sqrt(std::max(count / noiseBins / 1.4, 1.0) * frames));

    measuring.add(measuring.level("density", "Density", Scale::Density), density);
    measuring.add(measuring.level("asd", "Its root", Scale::Asd), std::sqrt(density));
    measuring.add(ratioInDb("uncertainty_db", "Uncertainty (95 %)"), uncertaintyDb);
    measuring.add(measuring.frequency("low_hz", "From"), spanHz.low);
    measuring.add(measuring.frequency("high_hz", "To"), spanHz.high);
    measuring.result.marks.push_back({"Noise", spanHz});
    if (uncertaintyDb > 1)
        measuring.warn(
            fmt::format("The selection is short for this span, so the density is uncertain by {:.1f} dB.",
                        uncertaintyDb));
    if (density * whole.size() < 1e-13 * Bins(spectrum).total() &&
        measuring.result.origin.settings.precision == Precision::Single)
        measuring.warn("The rounding of single precision shows at this depth. Use --precision double.");
}

} // namespace

Measurement noiseMeasurement() {
    return {.name = "noise",
            .title = "Noise density",
            .summary = "The density of the noise about one frequency, without the tones there",
            .example = "preamp.wav --at 1k --unit V",
            .parameters =
                {{"at", "At", "HZ", "The frequency", "", {}, true, Parameter::Suggestion::Middle},
                 {"span", "Span", "HZ",
                  "The width that is averaged (default: a fifth of the frequency; for IQ, 5 % of the rate)"}},
            .run = run};
}

} // namespace sidelobe
