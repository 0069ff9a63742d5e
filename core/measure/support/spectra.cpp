#include "core/measure/support/spectra.h"

#include "core/analysis/calculator/calculator.h"
#include "core/analysis/coverage.h"
#include "core/measure/support/clipping.h"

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
    for (const SampleRange stretch : stretches)
        if ((left -= stretch.count()) <= 0)
            return stretch.count();
    return range.count();
}

Pass runPass(Measuring& measuring, Origin origin, Extremes* extremes) {
    for (;;) {
        Framing framing = frame(origin.channel, origin.range, origin.settings);
        FramesJob& job = framing.job;
        job.grid.tailSample.reset();
        const int64_t frames = job.grid.count;
        job.outputs = {{origin.settings.average, {0, frames}, evenEdges(0, job.bins(), job.bins())},
                       {Pool::Mean, evenEdges(0, frames, std::min(frames, maxLevelParts)), {0, job.bins()}}};
        if (extremes)
            Extremes::request(job, origin.range);
        FramesResult result = runFrames(measuring.backend, job, measuring.control);
        Missing missing = missingUnder(job, result, origin.range, measuring.control);
        const int64_t room = std::max(usualStretch(missing, origin.range), leastFallbackSize);
        if (room < job.size() && measuring.given.leavesSize()) {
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

SampleSource lessItsMean(Measuring& measuring, const Origin& origin) {
    SampleSource source = origin.channel.source;
    std::array<double, summary::Fields> sums{};
    measuring.result.report.add(measuring.backend.samples(
        {source, origin.range.first, origin.range.count(), origin.settings.precision, true}, sums,
        {measuring.control.stop}));
    const double count = sums[summary::Count];
    if (source.complex) {
        const std::string expression =
            fmt::format("x - ({}) - ({}) * j", sums[summary::SumI] / count, sums[summary::SumQ] / count);
        return calculate(measuring.backend, expression, {{"x", origin.channel}}).channel.value().source;
    }
    source.zero += sums[summary::SumI] / count / source.gain;
    return source;
}

bool hasDcSpike(const Bins& bins) {
    const int64_t center = bins.resolution.axis.centerBin;
    const auto reach = int64_t(std::ceil(lobeBins(bins.resolution.window))) + 1;
    const double beside = bins.powers[std::min(center + reach, bins.count() - 1)] +
                          bins.powers[std::abs(center - reach) % bins.count()];
    return bins.powers[center] > std::max(beside, 1e-4 * bins.total());
}

/// Whether what is left about DC is a drift. A carrier near the centre of an IQ signal turns one way.
bool drifts(const Measuring& measuring, const Bins& bins) {
    const FrequencyAxis& axis = bins.resolution.axis;
    const int64_t reach = std::min(int64_t(lobeBins(bins.resolution.window)), axis.centerBin - 1);
    double power = 0;
    double moment = 0;
    for (int64_t step = -reach; step <= reach; ++step) {
        power += bins.powers[axis.centerBin + step];
        moment += double(step) * bins.powers[axis.centerBin + step];
    }
    const double turns = moment / power * double(measuring.range().count()) / double(bins.resolution.size);
    return !measuring.complex() || (hasDcSpike(bins) && std::abs(turns) < 0.7);
}

} // namespace

int64_t sizeOfAtLeast(double samples) {
    return int64_t(std::bit_ceil(uint64_t(std::clamp(std::ceil(samples), 2.0, double(maxChosenSize)))));
}

Pass takeSpectrum(Measuring& measuring, const AnalysisSettings& chosen) {
    Origin origin = measuring.result.origin;
    origin.settings = measuring.given.evenSettings(chosen);
    Extremes extremes;
    Pass pass = runPass(measuring, origin, &extremes);
    extremes.checkClipping(measuring);
    measuring.checkMissing(pass.missing);
    return pass;
}

Pass takeSpectrum(Measuring& measuring, const Channel& channel, SampleRange range,
                  const AnalysisSettings& chosen) {
    return runPass(measuring,
                   {measuring.result.origin.file, channel, range, measuring.given.evenSettings(chosen)},
                   nullptr);
}

Pass withoutMean(Measuring& measuring, const Pass& pass) {
    Origin origin = pass.origin;
    origin.channel.source = lessItsMean(measuring, origin);
    return runPass(measuring, origin, nullptr);
}

Pass withoutDc(Measuring& measuring, Pass pass) {
    if (measuring.given.has("detrend"))
        return pass;
    measuring.note("DC is taken for an offset, and not for a carrier.");
    Pass centred = withoutMean(measuring, pass);
    Bins bins(centred.spectrum);
    if (!(bins.total() > 1e-20 * Bins(pass.spectrum).total()))
        throw measuring.noAnswer("holds no signal but DC. If that is its carrier, give --detrend none.");
    if (drifts(measuring, bins)) {
        bins.dropDrift();
        bins.writeTo(centred.spectrum);
    }
    return centred;
}

Pass withoutDcSpike(Measuring& measuring, Pass pass) {
    return hasDcSpike(Bins(pass.spectrum)) ? withoutDc(measuring, std::move(pass)) : pass;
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
