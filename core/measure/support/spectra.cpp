#include "core/measure/support/spectra.h"

#include "core/measure/support/clipping.h"
#include "core/measure/support/ends.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace sidelobe {
namespace {

constexpr int64_t leastFallbackSize = 64;
constexpr int64_t maxLevelParts = 16;

double spreadOf(std::span<const double> powers) {
    double least = HUGE_VAL;
    double greatest = 0;
    for (const double power : powers) {
        least = std::fmin(least, power);
        greatest = std::fmax(greatest, power);
    }
    return greatest / least;
}

Pass runPass(Measuring& measuring, Origin origin, Extremes* extremes) {
    for (;;) {
        Framing framing = spectrumFraming(origin.channel, origin.range, origin.settings);
        FramesJob& job = framing.job;
        const int64_t frames = job.grid.count;
        job.outputs.push_back(
            {Pool::Mean, evenEdges(0, frames, std::min(frames, maxLevelParts)), {0, job.bins()}});
        if (extremes)
            Extremes::request(job, origin.range);
        const FramesResult result = runFrames(measuring.backend, job, measuring.control);
        measuring.result.report.add(result.report);
        const bool mostlySpoilt = 2 * result.frameCounts(0)[0] < double(frames);
        if (mostlySpoilt && measuring.given.leavesSize() && job.size() >= 4 * leastFallbackSize) {
            origin.settings.size = job.size() / 4;
            continue;
        }
        if (extremes)
            extremes->add(job, result);
        Spectrum spectrum = spectrumFrom(origin.channel, framing, origin.settings.scale, result);
        return {std::move(origin), std::move(spectrum), spreadOf(result.values(1))};
    }
}

} // namespace

int64_t sizeOfAtLeast(double samples) {
    return int64_t(std::bit_ceil(uint64_t(std::clamp(std::ceil(samples), 2.0, double(maxChosenSize)))));
}

Pass takeSpectrum(Measuring& measuring, const AnalysisSettings& chosen) {
    Origin origin = measuring.result.origin;
    origin.settings = measuring.given.settings(chosen);
    Extremes extremes;
    Pass pass = runPass(measuring, origin, &extremes);
    extremes.warnIfClipped(measuring);
    return pass;
}

Pass takeSpectrum(Measuring& measuring, const Channel& channel, SampleRange range,
                  const AnalysisSettings& chosen) {
    return runPass(measuring,
                   {measuring.result.origin.file, channel, range, measuring.given.settings(chosen)}, nullptr);
}

const Spectrum& keep(Measuring& measuring, Pass pass) {
    MeasurementResult& result = measuring.result;
    for (const std::string& warning : pass.spectrum.report.warnings)
        measuring.warn(warning);
    result.origin.settings = pass.origin.settings;
    result.resolution = pass.spectrum.resolution;
    result.spectrum = {std::move(pass.origin), std::move(pass.spectrum)};
    return result.spectrum->spectrum;
}

AnalysisSettings powerSettings(const Measuring& measuring, double detailHz) {
    constexpr double leastBins = 8;
    constexpr double ampleBins = 256;
    constexpr double leastAmpleSize = 16384;
    const double samplesPerDetail = measuring.rateHz() / detailHz;
    const int64_t ample = sizeOfAtLeast(std::max(ampleBins * samplesPerDetail, leastAmpleSize));
    // With a few frames or fewer, much of the selection lies under the tapers at its ends.
    const int64_t several = sizeOfAtLeast(double(measuring.range().count()) / 16);
    const int64_t needed = sizeOfAtLeast(leastBins * samplesPerDetail);
    constexpr int64_t largestQuick = 1 << 16;
    return {.size = std::max(needed, std::min({ample, several, largestQuick})), .overlap = 2.0 / 3};
}

Powers takePowers(Measuring& measuring, double detailHz, std::vector<double> edgesHz, Scale scale) {
    AnalysisSettings settings = powerSettings(measuring, detailHz);
    settings.scale = scale;
    const Bins framed(keep(measuring, takeSpectrum(measuring, settings)));
    Powers powers{framed, framed, framed};
    std::ranges::fill(powers.doubt.powers, 0);
    Spectrum& spectrum = measuring.result.spectrum->spectrum;
    const Given& given = measuring.given;
    const bool evenlyWeighted = !given.has("window") && !given.has("overlap") && spectrum.skippedFrames == 0;
    if (evenlyWeighted)
        powers.doubt = addEnds(measuring, spectrum.averages, std::move(edgesHz), powers.bins);
    if (powers.bins.powers != framed.powers)
        powers.bins.writeTo(spectrum);
    return powers;
}

std::vector<double> octaveEdges(Interval bandHz) {
    std::vector<double> edgesHz{bandHz.low};
    while (edgesHz.back() > 0 && 3 * edgesHz.back() < bandHz.high)
        edgesHz.push_back(2 * edgesHz.back());
    edgesHz.push_back(bandHz.high);
    return edgesHz;
}

bool checkEnds(Measuring& measuring, const std::string& what, double power, double doubt) {
    // Half a decibel.
    const bool matters = doubt > 0.12 * power;
    if (matters)
        measuring.warn(fmt::format("The level changes towards an end of the selection, where stronger "
                                   "frequencies spread and put {} in doubt. Select a stretch with quiet or "
                                   "steady ends.",
                                   what));
    return matters;
}

void checkBand(Measuring& measuring, const Bins& bins, Interval bandHz) {
    const double lobeHz = lobeBins(bins.resolution.window) * bins.resolution.axis.stepHz;
    const double power = bins.power(bandHz);
    if (bandHz.size() < 2 * lobeHz) {
        measuring.warn(fmt::format("The band {} is narrower than the {} over which a tone spreads here, so a "
                                   "tone reads low. Take a wider band, or a longer selection or frame.",
                                   measuring.bandText(bandHz), measuring.frequencyText(2 * lobeHz)));
        return;
    }
    const Interval whole = measuring.wholeBand();
    for (const double edgeHz : {bandHz.low, bandHz.high}) {
        if (edgeHz <= whole.low || edgeHz >= whole.high)
            continue;
        // What a tone on the edge leaves on its weaker side may belong to the other.
        const double doubtful =
            std::min(bins.power({edgeHz - lobeHz, edgeHz}), bins.power({edgeHz, edgeHz + lobeHz}));
        const double around = bins.power({edgeHz - 8 * lobeHz, edgeHz + 8 * lobeHz});
        if (doubtful > 0.02 * power && bins.power({edgeHz - lobeHz, edgeHz + lobeHz}) > 0.75 * around)
            measuring.warn(fmt::format("A tone lies on the band's edge at {}, and is counted only in part.",
                                       measuring.frequencyText(edgeHz)));
    }
    const double roundingPower = 1e-13 * bins.total() * bandHz.size() / whole.size();
    if (measuring.result.origin.settings.precision == Precision::Single && power < roundingPower)
        measuring.warn(
            fmt::format("The band {} is so weak that the rounding of single precision shows in it. "
                        "Use --precision double.",
                        measuring.bandText(bandHz)));
}

ResultTable peaksTable(const Measuring& measuring, std::span<const Peak> peaks) {
    const auto& [origin, spectrum] = *measuring.result.spectrum;
    ResultTable table{"peaks",
                      "Peaks",
                      {measuring.frequency("frequency", "Frequency"),
                       levelOf(origin.channel, "amplitude", "Amplitude", Scale::Amplitude),
                       levelOf(origin.channel, "level", "Level", spectrum.scale)}};
    for (const Peak& peak : peaks)
        table.rows.push_back(
            {{peak.frequencyHz, peak.amplitude, peak.level},
             {std::to_string(table.rows.size() + 1), Interval{peak.frequencyHz, peak.frequencyHz}}});
    return table;
}

} // namespace sidelobe
