#include "core/analyses/spectral/spectra.h"

#include "core/analyses/clipping.h"
#include "core/analyses/rounding.h"
#include "core/spectra/coverage.h"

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

/// Half of the samples that are there lie in stretches at least this long.
int64_t usualStretch(const Missing& missing, SampleRange range) {
    std::vector<SampleRange> stretches = missing.stretchesOf(range);
    std::ranges::sort(stretches, std::greater(), &SampleRange::count);
    int64_t left = (range.count() - missing.gapSamples) / 2;
    for (const SampleRange stretch : stretches) {
        left -= stretch.count();
        if (left <= 0)
            return stretch.count();
    }
    return range.count();
}

TakenSpectrum runPass(Measuring& measuring, Origin origin, Extremes* extremes) {
    for (;;) {
        Framing framing = frame(origin.channel, origin.range, origin.settings);
        FramesJob& job = framing.job;
        job.grid.tailSample.reset();
        const int64_t frames = job.grid.count;
        job.outputs = {{origin.settings.average, {0, frames}, job.everyBin()},
                       {Pool::Mean, evenEdges(0, frames, std::min(frames, maxLevelParts)), {0, job.bins()}}};
        if (extremes)
            Extremes::request(job, origin.range);
        FramesResult result = runFrames(measuring.backend, job, measuring.control);
        Missing missing = missingUnder(job, result, origin.range, measuring.control);
        const int64_t room = std::max(usualStretch(missing, origin.range), leastFallbackSize);
        if (room < job.size() && leavesSize(measuring.given)) {
            measuring.result.report.add(result.report);
            origin.settings.size = room;
            continue;
        }
        addLackingFrames(measuring.backend, job, origin.range, missing, result, measuring.control, {1});
        measuring.result.report.add(result.report);
        if (extremes)
            extremes->add(job, result);
        Spectrum spectrum =
            coveredSpectrumFrom(origin.channel, framing, origin.settings.scale, result, missing);
        return {std::move(origin), std::move(spectrum), spreadOf(result.values(1)), std::move(missing)};
    }
}

} // namespace

int64_t sizeOfAtLeast(double samples) {
    return int64_t(std::bit_ceil(uint64_t(std::clamp(std::ceil(samples), 2.0, double(maxChosenSize)))));
}

TakenSpectrum takeSpectrum(Measuring& measuring, const AnalysisSettings& chosen) {
    Origin origin = measuring.result.origin;
    origin.settings = evenSettingsFrom(measuring.given, chosen);
    Extremes extremes;
    TakenSpectrum pass = runPass(measuring, origin, &extremes);
    checkOffset(measuring, pass.spectrum);
    checkExtremes(measuring, extremes);
    measuring.checkMissing(pass.missing);
    return pass;
}

TakenSpectrum takeSpectrum(Measuring& measuring, const Channel& channel, SampleRange range,
                           const AnalysisSettings& chosen) {
    return runPass(measuring,
                   {measuring.result.origin.file, channel, range, evenSettingsFrom(measuring.given, chosen)},
                   nullptr);
}

TakenSpectrum retakeSpectrum(Measuring& measuring, const Origin& origin) {
    return runPass(measuring, origin, nullptr);
}

const Spectrum& keep(Measuring& measuring, TakenSpectrum pass) {
    Result& result = measuring.result;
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
    // The longer the frames, the less a strong tone leaks into a band beside it.
    const int64_t fitting = sizeOfAtLeast(double(measuring.range().count()) / 2);
    const int64_t needed = sizeOfAtLeast(leastBins * samplesPerDetail);
    constexpr int64_t largestQuick = 1 << 16;
    return {.size = std::max(needed, std::min({ample, fitting, largestQuick}))};
}

Bins takePowers(Measuring& measuring, double detailHz, Scale scale) {
    AnalysisSettings settings = powerSettings(measuring, detailHz);
    settings.scale = scale;
    return Bins(keep(measuring, takeSpectrum(measuring, settings)));
}

void checkBand(Measuring& measuring, const Bins& bins, Interval bandHz, std::vector<std::string> keys) {
    const double lobeHz = lobeBins(bins.resolution.window) * bins.resolution.axis.stepHz;
    const double power = bins.power(bandHz);
    if (bandHz.size() < 2 * lobeHz) {
        measuring.doubt(
            DoubtKind::Band,
            fmt::format("The band {} is narrower than the {} over which a tone spreads here, so a "
                        "tone reads low. Take a wider band, or a longer selection or frame.",
                        measuring.bandText(bandHz), measuring.frequencyText(2 * lobeHz)),
            std::move(keys));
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
    const double roundingPower = roundingShare * bins.total() * bandHz.size() / whole.size();
    if (power < roundingPower)
        meetRounding(measuring, std::move(keys));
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

ResultTable ownPeaksTable(const Measuring& measuring, std::span<const Peak> peaks) {
    ResultTable table = peaksTable(measuring, peaks);
    if (const std::optional<double> fullScale = measuring.channel().fullScale) {
        table.columns.push_back({"amplitude_dbfs", "Amplitude", "dBFS", 0.01, {}, false});
        for (size_t row = 0; row < peaks.size(); ++row)
            table.rows[row].values.push_back(toDecibels(peaks[row].amplitude / *fullScale, Scale::Amplitude));
    }
    return table;
}

} // namespace sidelobe
