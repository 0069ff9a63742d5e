#include "core/analyses/converter/tone_parts.h"

#include "core/analyses/converter/sine_fit.h"
#include "core/spectra/continuation.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

/// The longest selection that is fitted, and taken as one frame if its tone needs that.
constexpr int64_t maxFitSamples = 1 << 21;
/// How many lobes from DC a tone must lie for the spectrum to show it and its harmonics apart.
constexpr double resolvedLobes = 2.5;

struct Wanted {
    std::span<const int> orders;
    Interval bandHz;
    std::optional<double> nearHz;
};

/// What a spectrum shows of the tone.
struct Sighting {
    std::optional<Peak> tone;
    bool slow = false; ///< whether it, or something stronger, lies too near DC to be told from it
};

Sighting sight(const Spectrum& spectrum, const Wanted& request) {
    const FrequencyAxis& axis = spectrum.resolution.axis;
    const double slowHz = resolvedLobes * lobeBins(spectrum.resolution.window) * axis.stepHz;
    const auto isSlow = [&](double frequencyHz) { return std::abs(frequencyHz - axis.centerHz) < slowHz; };
    std::vector<Peak> tones = tonesOf(spectrum);
    std::erase_if(tones, [&](const Peak& peak) { return !request.bandHz.contains(peak.frequencyHz); });
    if (request.nearHz)
        return {toneNear(spectrum, tones, *request.nearHz), isSlow(*request.nearHz)};
    const Bins bins(spectrum);
    const auto powers = bins.powers.begin();
    const auto top = std::max_element(powers + bins.binAt(request.bandHz.low),
                                      powers + bins.binAt(request.bandHz.high) + 1);
    return {tones.empty() ? std::nullopt : std::optional(tones.front()),
            *top > 0 && isSlow(bins.frequencyAt(top - powers))};
}

std::vector<double> landings(const Measuring& measuring, double toneHz, std::span<const int> orders) {
    std::vector<double> frequenciesHz;
    for (const int order : orders)
        frequenciesHz.push_back(measuring.centerHz() + aliasOf(order * (toneHz - measuring.centerHz()),
                                                               measuring.rateHz(), measuring.complex()));
    return frequenciesHz;
}

/// Longer frames, if they would part the tone from DC, or a harmonic from either.
std::optional<int64_t> finerSize(const Measuring& measuring, const Spectrum& spectrum,
                                 const Wanted& request) {
    const int64_t count = measuring.range().count();
    const int64_t largest = count <= maxFitSamples ? count : maxChosenSize;
    const Resolution& resolution = spectrum.resolution;
    if (!leavesSize(measuring.given) || resolution.size >= largest)
        return std::nullopt;
    const auto upToLargest = [&](double size) {
        return size >= double(largest) / 4 ? largest : sizeOfAtLeast(size);
    };
    const Sighting sighting = sight(spectrum, request);
    if (sighting.slow)
        return upToLargest(16 * double(resolution.size));
    if (!sighting.tone)
        return std::nullopt;
    const double toneHz = sighting.tone->frequencyHz;
    if (!measuring.complex() &&
        measuring.wholeBand().high - toneHz < lobeBins(resolution.window) * resolution.axis.stepHz)
        return upToLargest(16 * double(resolution.size));
    double needed = 0;
    for (const double frequencyHz : landings(measuring, toneHz, request.orders)) {
        for (const double otherHz : {toneHz, measuring.centerHz()}) {
            const double cycleSamples = measuring.rateHz() / std::abs(frequencyHz - otherHz);
            const double size = resolvedLobes * lobeBins(resolution.window) * cycleSamples;
            const bool canPart = count == largest ? cycleSamples < double(count) : size < double(largest);
            needed = canPart ? std::max(needed, size) : needed;
        }
    }
    return needed > double(resolution.size) ? std::optional(upToLargest(needed)) : std::nullopt;
}

/// With the warnings that apply if it is used.
struct Attempt {
    ToneParts parts;
    std::vector<std::string> warnings;
    double skirtPower = 0; ///< what the tone spreads just beyond its lobe
};

Attempt readSpectrum(const Measuring& measuring, const Spectrum& spectrum, const Wanted& request,
                     double toneHz) {
    LineReader reader(spectrum);
    Attempt attempt{{.fundamental = reader.takeTone(toneHz), .lobeHz = reader.lobeHz()}};
    ToneParts& parts = attempt.parts;
    parts.harmonics = reader.takeProducts(landings(measuring, toneHz, request.orders));
    parts.noisePower = reader.noisePower(request.bandHz);
    parts.spur = reader.strongestSpur(request.bandHz);
    attempt.skirtPower = std::max(reader.skirtPower(parts.fundamental), 0.0);
    if (reader.leakedPower(parts.fundamental) > 0.05 * parts.noisePower)
        attempt.warnings.emplace_back(
            "The window's leakage is counted as noise, so the signal is cleaner than it "
            "reads. The default window reaches about 180 dB.");
    else if (attempt.skirtPower > 0.25 * parts.noisePower)
        attempt.warnings.emplace_back("The tone wanders or is modulated. What it spreads beside itself is "
                                      "counted as noise; a shorter selection would count less.");
    return attempt;
}

/// The fit takes its noise to be white and steady. This puts the noise beside each harmonic in its place.
void weighAgainstNoise(ToneParts& parts, const Bins& residual) {
    // Noise gets this far once in three thousand times.
    constexpr double ceiling = 8;
    // The fit's weights make up to this much of a transient in the middle, and nothing of one at an end.
    constexpr double mostOfTransient = 3;
    for (Line& line : parts.harmonics) {
        if (!line.isMeasured() || parts.noisePower == 0)
            continue;
        const int64_t bin = residual.binAt(line.frequencyHz);
        const auto levelWithin = [&](int64_t reach) {
            std::vector<double> beside(residual.powers.begin() + std::max<int64_t>(bin - reach, 0),
                                       residual.powers.begin() + std::min(bin + reach + 1, residual.count()));
            return medianOf(beside) / std::numbers::ln2;
        };
        // A few bins scatter, but show a transient that is narrower than the many.
        const double binPower = std::max(levelWithin(160), levelWithin(8) / 1.5);
        line.noisePower *= binPower * double(residual.count()) / parts.noisePower;
        line.state = line.power > ceiling * line.noisePower ? Line::State::Clear : Line::State::InNoise;
        if (line.power < mostOfTransient * line.noisePower)
            line.power = line.noisePower;
    }
}

struct Fitted {
    ToneParts parts;
    std::vector<Peak> spurs; ///< the tones in what is left
};

/// None if there are too few samples for the harmonics. The selection holds no gap.
std::optional<Fitted> fitSamples(Measuring& measuring, const Wanted& request, const Sighting& sighting,
                                 double lobes) {
    const int64_t count = measuring.range().count();
    const bool complex = measuring.complex();
    if (count < 4 * (std::ssize(request.orders) + 2))
        return std::nullopt;
    const std::vector<double> samples =
        readBridged(BlockReader(measuring.channel().source), measuring.range(), measuring.range());
    const double start = sighting.slow
                             ? findSlowTone(samples, complex, (resolvedLobes + 1) * lobes)
                             : (sighting.tone->frequencyHz - measuring.centerHz()) / measuring.rateHz();
    SineFit fit = fitSine(samples, complex, start, request.orders, measuring.control);
    const double cycles = std::abs(fit.fundamental.frequencyHz) * double(count);
    const bool onItsImage = !complex && double(count) - 2 * cycles < 1;
    // A drift, or slow noise, fits a slow tone badly.
    if (cycles < 0.95 || onItsImage || (sighting.slow && !(fit.fundamental.power > 4 * fit.noisePower)))
        return std::nullopt;

    ToneParts parts{fit.fundamental, fit.harmonics, fit.noisePower};
    const auto placeOnAxis = [&](Line& line) {
        line.frequencyHz = measuring.centerHz() + line.frequencyHz * measuring.rateHz();
    };
    placeOnAxis(parts.fundamental);
    std::ranges::for_each(parts.harmonics, placeOnAxis);
    Channel residual = measuring.channel();
    residual.source = memorySource(fit.residual, complex);
    const AnalysisSettings settings{.size = count, .precision = Precision::Double};
    const Spectrum spectrum = takeSpectrum(measuring, residual, {0, count}, settings).spectrum;
    const LineReader reader(spectrum);
    weighAgainstNoise(parts, Bins(spectrum));
    parts.spur = reader.strongestSpur(request.bandHz);
    const double whiteCeiling = 30 * parts.noisePower / double(spectrum.resolution.axis.bins);
    if (parts.spur.state == Line::State::InNoise && parts.spur.power < whiteCeiling) {
        // Data sheets read the noise's highest bin from one FFT, and a mean of frames would lower it.
        const Spectrum single =
            computeSpectrum(measuring.backend, residual, {0, count}, settings, {measuring.control.stop});
        parts.spur = LineReader(single).strongestSpur(request.bandHz);
    }
    parts.lobeHz = reader.lobeHz();
    if (request.bandHz != measuring.wholeBand())
        parts.noisePower = reader.noisePower(request.bandHz);
    std::vector<Peak> spurs = tonesOf(spectrum);
    // What is left within the tone's own lobe is its drift.
    std::erase_if(spurs, [&](const Peak& spur) {
        return !request.bandHz.contains(spur.frequencyHz) ||
               std::abs(spur.frequencyHz - parts.fundamental.frequencyHz) < parts.lobeHz;
    });
    return Fitted{parts, spurs};
}

/// The power of the fit's spurs that the spectrum has in the lobe of DC, of the tone or of a harmonic.
double swallowedPower(const Measuring& measuring, const Fitted& fitted, const ToneParts& read) {
    double power = 0;
    for (const Peak& spur : fitted.spurs) {
        // A spur's own lobe reaches into that of a line.
        const auto isNear = [&](double lineHz) {
            return std::abs(spur.frequencyHz - lineHz) < 1.5 * read.lobeHz;
        };
        if (isNear(measuring.centerHz()) || isNear(read.fundamental.frequencyHz) ||
            std::ranges::any_of(read.harmonics, isNear, &Line::frequencyHz))
            power += spur.amplitude * spur.amplitude / (measuring.complex() ? 1 : 2);
    }
    return power;
}

Error noTone(const Measuring& measuring, const Wanted& request, bool slow) {
    if (slow)
        return measuring.noAnswer(
            "holds no tone, or the selection or the frame is too short for it: it needs a "
            "whole cycle, or about 20 if a size or a window is given.");
    return measuring.noAnswer(
        fmt::format("holds no tone that stands out from the noise{}.",
                    request.nearHz ? " near " + measuring.frequencyText(*request.nearHz) : ""));
}

} // namespace

ToneParts splitTone(Measuring& measuring, std::span<const int> orders, Interval bandHz,
                    std::optional<double> nearHz) {
    const Wanted request{orders, bandHz, nearHz};
    TakenSpectrum pass = takeSpectrum(measuring, toneSettings(firstToneSize(measuring.range())));
    while (const std::optional<int64_t> size = finerSize(measuring, pass.spectrum, request)) {
        const int64_t before = pass.spectrum.resolution.size;
        pass = takeSpectrum(measuring, toneSettings(*size));
        // Missing samples keep the frames short.
        if (pass.spectrum.resolution.size <= before)
            break;
    }
    const double levelSpread = pass.levelSpread;
    const bool isWhole = pass.missing.gaps.empty();
    const Spectrum& spectrum = keep(measuring, std::move(pass));
    const Resolution& resolution = spectrum.resolution;
    const double lobes = lobeBins(resolution.window);
    const Sighting sighting = sight(spectrum, request);
    const int64_t count = measuring.range().count();
    const bool mayFit = isWhole && leavesFrames(measuring.given) &&
                        (sighting.slow ? resolution.size == count : count <= maxFitSamples);
    std::optional<Fitted> fitted;
    if (mayFit && (sighting.slow || sighting.tone))
        fitted = fitSamples(measuring, request, sighting, lobes);
    const std::string fitNote = "The numbers come from a sine fit to all the samples.";
    if (fitted && sighting.slow) {
        measuring.note(fitNote);
        return fitted->parts;
    }

    const double lobeHz = lobes * resolution.axis.stepHz;
    if (!sighting.tone || std::abs(sighting.tone->frequencyHz - measuring.centerHz()) < 2 * lobeHz)
        throw noTone(measuring, request, sighting.slow);
    const Attempt read = readSpectrum(measuring, spectrum, request, sighting.tone->frequencyHz);
    if (fitted) {
        const ToneParts& parts = fitted->parts;
        // The noise that the spectrum shows is uncertain by sqrt(8 / count).
        const double slack = 1.1 + 5 * std::sqrt(8 / double(count));
        const double fitRounding = 1e-19 * read.parts.fundamental.power;
        const double swallowed = swallowedPower(measuring, *fitted, read.parts);
        // A dropout has a skirt, and puts many times as much into the tone's lobe. A slow drift has none.
        const double explained = read.parts.noisePower + swallowed + 16 * read.skirtPower;
        if (!(parts.noisePower <= slack * explained + fitRounding)) {
            measuring.warn(
                fmt::format("The signal is not steady. A sine fit to all the samples, which counts drift "
                            "too, gives an SNR of only {:.1f} dB.",
                            powerDb(parts.fundamental.power / parts.noisePower)));
        } else if (resolution.size == count ||
                   parts.fundamental.power + swallowed > 0.8 * read.parts.fundamental.ownPower()) {
            // Short frames may place a faint tone too roughly for the fit to find it.
            measuring.note(fitNote);
            checkSteady(measuring, levelSpread);
            return parts;
        }
    }
    if (sighting.slow)
        measuring.warn(
            fmt::format("A drift or a tone within {} of DC is stronger than the tone that was measured.",
                        measuring.frequencyText(resolvedLobes * lobeHz)));
    if (!measuring.complex() && measuring.wholeBand().high - sighting.tone->frequencyHz < lobeHz / 2)
        measuring.warn("The tone is so near half the sample rate that it beats with its image. Its amplitude "
                       "depends on its phase, and so do the ratios.");
    checkSteady(measuring, levelSpread);
    for (const std::string& warning : read.warnings)
        measuring.warn(warning);
    return read.parts;
}

} // namespace sidelobe
