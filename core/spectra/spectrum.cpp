#include "core/spectra/spectrum.h"

#include "core/spectra/coverage.h"

namespace sidelobe {
namespace {

Spectrum levelsFrom(const Framing& framing, Scale scale, const FramesResult& result) {
    Spectrum spectrum{.resolution = framing.resolution,
                      .scale = scale,
                      .levels = {result.values(0).begin(), result.values(0).end()},
                      .averages = wholeFrames(result.frameCounts(0)[0]),
                      .report = result.report,
                      .average = framing.job.outputs[0].pool};
    powersToLevels(spectrum.levels, scale);
    return spectrum;
}

} // namespace

Framing spectrumFraming(const Channel& channel, SampleRange range, const AnalysisSettings& settings) {
    Framing framing = frame(channel, range, settings);
    FramesJob& job = framing.job;
    const int64_t frames = settings.average == Pool::Max ? job.grid.total() : job.grid.count;
    job.outputs.push_back({settings.average, {0, frames}, job.everyBin()});
    return framing;
}

Spectrum spectrumFrom(const Channel& channel, const Framing& framing, Scale scale,
                      const FramesResult& result) {
    Spectrum spectrum = levelsFrom(framing, scale, result);
    const int64_t frames = framing.job.outputs[0].columnEdges.back();
    spectrum.skippedFrames = frames - spectrum.averages;
    accountForSkipped(channel, frames, spectrum.averages, spectrum.report);
    return spectrum;
}

Spectrum coveredSpectrumFrom(const Channel& channel, const Framing& framing, Scale scale,
                             const FramesResult& result, const Missing& missing) {
    Spectrum spectrum = levelsFrom(framing, scale, result);
    spectrum.skippedFrames = framesInGaps(framing.job, missing);
    accountForMissing(channel, missing, result.frameCounts(0), spectrum.report);
    return spectrum;
}

Spectrum computeSpectrum(Backend& backend, const Channel& channel, SampleRange range,
                         const AnalysisSettings& settings, const Control& control) {
    const Framing framing = spectrumFraming(channel, range, settings);
    if (settings.average != Pool::Max)
        return spectrumFrom(channel, framing, settings.scale, runFrames(backend, framing.job, control));
    const auto [result, missing] = runCovered(backend, framing.job, range, control);
    return coveredSpectrumFrom(channel, framing, settings.scale, result, missing);
}

} // namespace sidelobe
