#include "core/analyses/cross/cross_analysis.h"

#include "core/analyses/cross/frame_choice.h"

#include <algorithm>

namespace sidelobe {
namespace {

/// A sweep has each frequency once, so a response that an end or a gap cuts off is lost. Such bins are those
/// that change if the cut comes sooner, by about the time for which the frames' sharpest resonance rings.
void markCutOff(Backend& backend, const CrossTask& task, CrossSpectra& spectra, const Control& control) {
    constexpr double mostChange = 0.1;
    CrossFrames frames = spectra.frames;
    frames.cutSooner = std::min(frames.settings.size, task.range.count()) / 32;
    CrossSpectra sooner = computeCrossSpectra(backend, task.pair, task.range, frames, control);
    sooner.report.warnings.clear();
    spectra.report.add(sooner.report);
    const auto levelAt = [&](size_t bin) {
        return std::abs(int64_t(bin) - spectra.resolution.axis.centerBin) > 1 ? spectra.input[bin] : 0;
    };
    double strongest = 0;
    for (size_t bin = 0; bin < spectra.input.size(); ++bin)
        strongest = std::max(strongest, levelAt(bin));
    const auto isSwept = [&](size_t bin) { return levelAt(bin) > 1e-3 * strongest; };
    // Far under the highest gain, noise alone changes a bin by that share.
    double leastChange = 0;
    for (size_t bin = 0; bin < spectra.input.size(); ++bin)
        leastChange = std::fmax(leastChange, isSwept(bin) ? 2e-3 * std::abs(spectra.h1(bin)) : 0);

    bool swept = false;
    std::optional<size_t> last;
    for (size_t bin = 0; bin < spectra.input.size(); ++bin) {
        const std::complex<double> h1 = spectra.h1(bin);
        if (std::abs(sooner.h1(bin) - h1) > std::max(mostChange * std::abs(h1), leastChange)) {
            // Both cuts give the same error in a few bins of every 32.
            const size_t first = last && bin - *last < 16 ? *last : bin;
            for (size_t lost = first; lost <= bin; ++lost)
                spectra.unmeasured[lost] = true;
            last = bin;
            swept = swept || levelAt(bin) > strongest / 10;
        }
    }
    if (swept)
        spectra.frames.doubts.emplace_back(
            "An end or a gap cuts off the response to some frequencies of the sweep, which "
            "have no value. Record until it has died away.");
}

} // namespace

Correlation seekDelay(Backend& backend, const CrossTask& task, const Control& control) {
    return computeCorrelation(backend, task.pair, task.range,
                              maxLagFor(task.pair, task.maxLagSeconds, task.range.count() / 2), true,
                              control);
}

Correlation correlationToShow(Backend& backend, const CrossTask& task, Correlation sought,
                              const Control& control) {
    if (task.choosesFrames || (task.maxLagSeconds && task.settings.removeMean))
        return sought;
    const int64_t frameSize = frame(task.pair.input, task.range, task.settings).resolution.size;
    Correlation shown = computeCorrelation(backend, task.pair, task.range,
                                           maxLagFor(task.pair, task.maxLagSeconds, frameSize),
                                           task.settings.removeMean, control);
    shown.delay = sought.delay;
    shown.doubt = sought.doubt;
    shown.report.warnings.clear();
    shown.report.add(sought.report);
    return shown;
}

AnalysisSettings crossSettings(const Given& given, double overlap) {
    AnalysisSettings settings = settingsFrom(given, {.overlap = overlap, .precision = Precision::Double});
    settings.scale = isDensity(settings.scale) ? Scale::Density : Scale::Power;
    return settings;
}

CrossFrames framesFor(Backend& backend, const CrossTask& task, const std::optional<Delay>& delay,
                      JobReport& report, const Control& control) {
    return task.choosesFrames
               ? chooseFrames(backend, task.pair, task.range, task.settings, delay, report, control)
               : CrossFrames{task.settings};
}

CrossSpectra crossSpectraFor(Backend& backend, const CrossTask& task, const CrossFrames& frames,
                             const Control& control) {
    const bool sweeps = frames.rest && !frames.rest->isStep();
    CrossSpectra spectra =
        computeCrossSpectra(backend, task.pair, task.range, frames, control.part(0, sweeps ? 0.5 : 1));
    if (sweeps)
        markCutOff(backend, task, spectra, control.part(0.5, 1));
    return spectra;
}

bool slightsEnds(const Resolution& resolution, SampleRange range) {
    return resolution.window.kind != WindowKind::Rectangular ||
           (range.count() - resolution.size) % resolution.hop != 0;
}

std::optional<CrossSpectra> crossSpectraWithEnds(Backend& backend, const CrossTask& task,
                                                 const CrossSpectra& spectra, const Control& control) {
    CrossFrames frames = spectra.frames;
    if (frames.rest || !frames.transients.empty() || !slightsEnds(spectra.resolution, spectra.range))
        return std::nullopt;
    frames.countsEnds = true;
    frames.settings.size = spectra.resolution.size;
    frames.settings.rbwHz.reset();
    CrossSpectra whole = computeCrossSpectra(backend, task.pair, spectra.range, frames, control);
    whole.report.warnings.clear();
    whole.independentFrames = spectra.independentFrames;
    return whole;
}

} // namespace sidelobe
