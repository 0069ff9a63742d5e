#include "core/analysis/spectrum.h"

namespace sidelobe {

Framing spectrumFraming(const Channel& channel, SampleRange range, const AnalysisSettings& settings) {
    Framing framing = frame(channel, range, settings);
    FramesJob& job = framing.job;
    job.outputs.push_back({settings.average, {0, job.grid.count}, evenEdges(0, job.bins(), job.bins())});
    return framing;
}

Spectrum spectrumFrom(const Channel& channel, const Framing& framing, Scale scale,
                      const FramesResult& result) {
    const auto averages = int64_t(result.frameCounts(0)[0]);
    Spectrum spectrum{.resolution = framing.resolution,
                      .scale = scale,
                      .levels = {result.values(0).begin(), result.values(0).end()},
                      .averages = averages,
                      .skippedFrames = framing.job.grid.count - averages,
                      .report = result.report,
                      .average = framing.job.outputs[0].pool};
    accountForSkipped(channel, framing.job.grid.count, averages, spectrum.report);
    powersToLevels(spectrum.levels, scale);
    return spectrum;
}

Spectrum computeSpectrum(Backend& backend, const Channel& channel, SampleRange range,
                         const AnalysisSettings& settings, const Control& control) {
    const Framing framing = spectrumFraming(channel, range, settings);
    return spectrumFrom(channel, framing, settings.scale, runFrames(backend, framing.job, control));
}

} // namespace sidelobe
