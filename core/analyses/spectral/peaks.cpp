#include "core/analyses/spectral/spectra.h"

namespace sidelobe {
namespace {

void run(Measuring& measuring) {
    const int64_t count = measuring.given.whole("count", 1, 100000);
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

    ResultTable table = peaksTable(measuring, peaks);
    if (const std::optional<double> fullScale = measuring.channel().fullScale) {
        table.columns.push_back({"amplitude_dbfs", "Amplitude", "dBFS", 0.01, {}, false});
        for (size_t row = 0; row < peaks.size(); ++row)
            table.rows[row].values.push_back(toDecibels(peaks[row].amplitude / *fullScale, Scale::Amplitude));
    }
    measuring.result.tables.push_back(table);
    if (peaks.empty())
        measuring.note("No peak stands out from the noise.");
}

} // namespace

Measurement peaksMeasurement() {
    Measurement peaks{.name = "peaks",
                      .title = "Peaks",
                      .summary = "The strongest tones, interpolated between bins",
                      .example = "motor.wav --count 5",
                      .parameters = {{"count", "Count", "K", "The most peaks to list", "10"}},
                      .run = run};
    peaks.settings.emplace_back("average");
    return peaks;
}

} // namespace sidelobe
