#include "core/analyses/clipping.h"
#include "core/analyses/spectral/spectra.h"
#include "core/spectra/coverage.h"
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

/// Returns the peaks.
std::vector<Peak> describe(Measuring& measuring, Spectrum spectrum) {
    Result& result = measuring.result;
    std::vector<Peak> peaks = findPeaks(spectrum, listedPeaks);
    result.resolution = spectrum.resolution;
    result.spectrum = {result.origin, std::move(spectrum)};
    result.tables.push_back(ownPeaksTable(measuring, peaks));
    for (ResultRow& row : result.tables.back().rows)
        row.mark.label.clear();
    return peaks;
}

/// With the doubts, and with the ends counted beside it.
Spectrum welchToJudge(Measuring& measuring) {
    const Origin& origin = measuring.result.origin;
    Framing framing = spectrumFraming(origin.channel, origin.range, origin.settings);
    framing.job.grid.tailSample.reset();
    FramesResult powers = runFrames(measuring.backend, framing.job, measuring.control);
    Spectrum spectrum = spectrumFrom(origin.channel, framing, origin.settings.scale, powers);
    if (spectrum.skippedFrames > 0)
        measuring.doubt(DoubtKind::Missing,
                        fmt::format("What the frames that were left out of channel \"{}\" hold is not known.",
                                    origin.channel.name));
    if (measuring.needsEnds()) {
        const Missing missing =
            cover(measuring.backend, framing.job, origin.range, powers, {measuring.control.stop});
        spectrum.report.timing = powers.report.timing;
        Measuring whole = measuring;
        describe(whole, coveredSpectrumFrom(origin.channel, framing, origin.settings.scale, powers, missing));
        measuring.result.withEnds =
            std::make_shared<const Result>(Result{.tables = std::move(whole.result.tables)});
    }
    return spectrum;
}

void run(Measuring& measuring) {
    Result& result = measuring.result;
    measuring.takeGivenFrames();
    const AnalysisSettings& settings = result.origin.settings;
    Spectrum spectrum = measuring.seeksDoubts && settings.average != Pool::Max
                            ? welchToJudge(measuring)
                            : computeSpectrum(measuring.backend, measuring.channel(), measuring.range(),
                                              settings, measuring.control);
    result.report.add(spectrum.report);
    if (measuring.seeksDoubts)
        checkSamples(measuring);
    const std::vector<Peak> peaks = describe(measuring, std::move(spectrum));
    result.mainKey = "spectrum";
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
                      .fixedFrames = true,
                      .run = run};
    spectrum.settings.emplace_back("average");
    return spectrum;
}

} // namespace sidelobe
