#include "core/analyses/clipping.h"
#include "core/analyses/spectral/spectra.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe {

namespace {

constexpr int64_t listedPeaks = 8;
constexpr size_t markedPeaks = 5;

void markPeaks(Measuring& measuring, std::span<const Peak> peaks) {
    const Spectrum& spectrum = measuring.result.spectrum->spectrum;
    for (const Peak& peak : peaks.first(std::min(peaks.size(), markedPeaks))) {
        const double level = shownLevel(measuring.channel(), peak.level, spectrum.scale, true);
        const std::string frequency =
            frequencyText(peak.frequencyHz, spectrum.resolution.axis, measuring.channel());
        measuring.result.plot.markers.push_back(
            {peak.frequencyHz, level, fmt::format("{}\n{:.2f} dB", frequency, level)});
    }
}

void run(Measuring& measuring) {
    Result& result = measuring.result;
    measuring.takeGivenFrames();
    Spectrum spectrum = computeSpectrum(measuring.backend, measuring.channel(), measuring.range(),
                                        result.origin.settings, measuring.control);
    result.report.add(spectrum.report);
    if (measuring.seeksDoubts) {
        checkSamples(measuring);
        if (spectrum.skippedFrames > 0 && spectrum.average != Pool::Max)
            measuring.doubt(
                DoubtKind::Missing,
                fmt::format("What the frames that were left out of channel \"{}\" hold is not known.",
                            measuring.channel().name));
    }
    const std::vector<Peak> peaks = findPeaks(spectrum, listedPeaks);
    result.resolution = spectrum.resolution;
    result.spectrum = {result.origin, std::move(spectrum)};
    result.mainKey = "spectrum";
    result.tables.push_back(ownPeaksTable(measuring, peaks));
    for (ResultRow& row : result.tables.back().rows)
        row.mark.label.clear();
    markPeaks(measuring, peaks);
    if (peaks.empty())
        measuring.note("No peak stands out from the noise.");
}

} // namespace

Analysis spectrumAnalysis() {
    Analysis spectrum{.name = "spectrum",
                      .title = "Spectrum",
                      .summary = "The averaged spectrum, and its strongest peaks",
                      .example = "capture.cu8 --rate 2.4M --size 8192 --db -o spectrum.csv",
                      .plain = true,
                      .run = run};
    spectrum.settings.emplace_back("average");
    return spectrum;
}

} // namespace sidelobe
