#include "core/analyses/spectral/spectra.h"

namespace sidelobe {
namespace {

void run(Measuring& measuring) {
    const int64_t count = measuring.given.whole("count", 1, 100000).value();
    // Fine resolution and low sidelobes. A selection of a few frames gets the finest that it allows.
    AnalysisSettings settings{
        .size = 1 << 16, .window = {WindowKind::BlackmanHarris}, .scale = Scale::Amplitude};
    if (measuring.range().count() <= 4 * settings.size)
        settings.size = std::max<int64_t>(2, measuring.range().count());
    std::vector<Peak> peaks = findPeaks(keep(measuring, takeSpectrum(measuring, settings)), count + 1);
    if (std::ssize(peaks) > count) {
        peaks.pop_back();
        measuring.note(
            "There are weaker peaks, which no limit on this list sees. A greater --count lists them.");
    }

    measuring.result.tables.push_back(ownPeaksTable(measuring, peaks));
    if (peaks.empty())
        measuring.note("No peak stands out from the noise.");
}

} // namespace

Analysis peaksAnalysis() {
    Analysis peaks{.name = "peaks",
                   .title = "Peaks",
                   .summary = "The strongest tones, interpolated between bins",
                   .example = "motor.wav --count 5",
                   .parameters = {{.name = "count",
                                   .valueName = "K",
                                   .help = "The most peaks to list",
                                   .label = "Count",
                                   .initial = "10"}},
                   .run = run};
    peaks.settings.emplace_back("average");
    return peaks;
}

} // namespace sidelobe
