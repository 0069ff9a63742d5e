#include "core/analyses/baseband.h"
#include "core/analyses/clipping.h"
#include "core/analyses/spectral/spectra.h"
#include "core/analyses/vibration/kurtogram.h"
#include "core/calculator/calculator.h"
#include "core/dsp/prediction/bridge.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace sidelobe {
namespace {

struct Fault {
    std::string name;
    double frequencyHz = 0;
};

/// The rates at which a rolling bearing's parts are struck, with its outer ring at rest.
std::vector<Fault> faultsOf(const Measuring& measuring) {
    const Given& given = measuring.given;
    const std::optional<double> rpm = given.positive("rpm");
    const int described = given.has("balls") + given.has("ball-diameter") + given.has("pitch-diameter");
    if (described > 0 && (described < 3 || !rpm))
        throw Error(ErrorKind::Usage, "For a bearing's fault frequencies, give all of --rpm, --balls, "
                                      "--ball-diameter and --pitch-diameter.");
    if (!rpm)
        return {};
    const double shaftHz = *rpm / 60;
    if (described == 0)
        return {{"Shaft", shaftHz}};
    const auto balls = double(given.whole("balls", 2, 1000).value());
    const double diameters = *given.positive("ball-diameter") / *given.positive("pitch-diameter");
    const double degrees = *given.number("contact-angle");
    if (diameters >= 1)
        throw given.refusal("ball-diameter", "less than the pitch diameter, and in the same unit");
    if (degrees < 0 || degrees > 90)
        throw given.refusal("contact-angle", "from 0 to 90 degrees");
    const double ratio = diameters * std::cos(degrees * std::numbers::pi / 180);
    const double cageHz = shaftHz * (1 - ratio) / 2;
    const double spinHz = shaftHz * (1 - ratio * ratio) / (2 * diameters);
    return {{"Shaft", shaftHz},       {"FTF", cageHz},
            {"BPFO", balls * cageHz}, {"BPFI", balls * (shaftHz - cageHz)},
            {"BSF", spinHz},          {"2×BSF", 2 * spinHz}};
}

/// Balls slip, so a line may lie a percent or two from its place.
ResultTable faultsTable(Measuring& measuring, std::span<const Fault> faults, std::span<const Peak> peaks) {
    constexpr double slip = 0.015;
    const auto& [origin, spectrum] = *measuring.result.spectrum;
    const double stepHz = spectrum.resolution.axis.stepHz;
    ResultTable table{.key = "faults",
                      .title = "Fault frequencies",
                      .columns = {measuring.frequency("expected_hz", "Expected"),
                                  measuring.frequency("frequency", "Found"),
                                  levelOf(origin.channel, "amplitude", "Amplitude", Scale::Amplitude)},
                      .named = true};
    const Bins bins(spectrum);
    for (const auto& [name, expectedHz] : faults) {
        const double reachHz = std::max(slip * expectedHz, stepHz);
        const auto found = std::ranges::find_if(peaks, [&, at = expectedHz](const Peak& peak) {
            return std::abs(peak.frequencyHz - at) <= reachHz;
        });
        // Without a peak, the highest bin says how large a line could hide there.
        const auto powers = bins.powers.begin();
        const double highest = *std::max_element(powers + bins.binAt(expectedHz - reachHz),
                                                 powers + bins.binAt(expectedHz + reachHz) + 1);
        const bool inReach = expectedHz < bins.frequencyAt(bins.count() - 1) && expectedHz > 2 * stepHz;
        const double bound = inReach ? std::sqrt(2 * highest * spectrum.resolution.rbwHz / stepHz) : NAN;
        const bool isFound = found != peaks.end();
        table.rows.push_back(
            {{expectedHz, isFound ? found->frequencyHz : NAN, isFound ? found->amplitude : bound},
             {name, Interval{expectedHz - reachHz, expectedHz + reachHz}}});
    }
    if (std::ranges::min(faults, {}, &Fault::frequencyHz).frequencyHz < 4 * stepHz)
        measuring.doubt(DoubtKind::Band,
                        "The selection is too short to resolve the slowest of the fault frequencies.",
                        {"faults"});
    return table;
}

Channel envelopeOf(Measuring& measuring, const Channel& bridged, Interval bandHz) {
    const Channel band = basebandOf(measuring, bridged, bandHz).channel;
    // Lines in the band beat at up to its width, which would alias at the band's own rate.
    Channel envelope = calculate(measuring.backend, fmt::format("abs(resample(x, {}))", 2 * band.rateOrOne()),
                                 {{"x", band}}, settingsFrom(measuring.given).precision, measuring.control)
                           .channel.value();
    envelope.name = "Envelope";
    envelope.centerHz.reset();
    envelope.unit = measuring.channel().unit;
    envelope.reference = measuring.channel().reference;
    return envelope;
}

/// The band that is given, or else the kurtogram's choice.
Interval bandFor(Measuring& measuring, const Channel& bridged, const Missing& missing,
                 double fastestFaultHz) {
    if (measuring.given.has("from") || measuring.given.has("to"))
        return measuring.band();
    ChosenBand chosen = mostImpulsiveBand(measuring, bridged.source, missing.stretchesOf(measuring.range()),
                                          3 * fastestFaultHz);
    measuring.add({"band_kurtosis", "Kurtosis of the band", "", 0.01}, chosen.kurtosis);
    measuring.note(
        fmt::format(fmt::runtime(chosen.isImpulsive ? "The kurtogram chose the band {}."
                                                    : "No band is impulsive, so the envelope is that of {}."),
                    measuring.bandText(chosen.bandHz)));
    measuring.result.panesBelow = {std::move(chosen.kurtogram)};
    return chosen.bandHz;
}

void run(Measuring& measuring) {
    const int64_t count = measuring.given.whole("count", 1, 100000).value();
    const std::vector<Fault> faults = faultsOf(measuring);
    if (!measuring.channel().rateHz)
        throw measuring.noAnswer("has no sample rate, which this measurement needs. Give it with --rate.");
    const double fastestHz =
        faults.empty() ? 0 : std::ranges::max(faults, {}, &Fault::frequencyHz).frequencyHz;
    const Missing missing =
        findMissing(measuring.channel().source, measuring.range(), bridgeContext, measuring.control);
    const Channel bridged = bridgedChannel(measuring, missing);
    const Interval bandHz = bandFor(measuring, bridged, missing, fastestHz);
    const Channel envelope = envelopeOf(measuring, bridged, bandHz);
    const double decimation = measuring.rateHz() / envelope.rateOrOne();
    const SampleRange range{
        int64_t(std::ceil(double(measuring.range().first) / decimation)),
        std::min(int64_t(double(measuring.range().end) / decimation), envelope.sampleCount())};
    if (constexpr int64_t leastSamples = 16; range.count() < leastSamples)
        throw measuring.noAnswer("is too short for the envelope of so narrow a band.");

    AnalysisSettings settings{.size = 1 << 16, .removeMean = true, .scale = Scale::Amplitude};
    if (range.count() <= 2 * settings.size)
        settings.size = range.count();
    const Spectrum& spectrum = keep(measuring, takeSpectrum(measuring, envelope, range, settings));
    checkExtremes(measuring);
    // Two lines in the band beat at no more than its width.
    std::vector<Peak> peaks = findPeaks(spectrum, std::ssize(spectrum.levels));
    std::erase_if(peaks, [&](const Peak& peak) { return peak.frequencyHz > bandHz.size() || peak.bin < 2; });

    Result& result = measuring.result;
    result.readings.insert(result.readings.begin(), {{{"low_hz", "Band from", "Hz", 0.01}, bandHz.low},
                                                     {{"high_hz", "Band to", "Hz", 0.01}, bandHz.high}});
    result.tables.push_back(
        peaksTable(measuring, std::span(peaks).first(std::min(peaks.size(), size_t(count)))));
    double highestHz = peaks.empty() ? bandHz.size() : 0;
    for (const ResultRow& row : result.tables[0].rows)
        highestHz = std::max(highestHz, 1.3 * row.values[0]);
    if (!faults.empty()) {
        result.tables.push_back(faultsTable(measuring, faults, peaks));
        // The names of the faults say more than the ranks of the peaks.
        for (ResultRow& row : result.tables[0].rows)
            row.mark.label.clear();
        highestHz = 3.3 * fastestHz;
        if (bandHz.size() < 2 * fastestHz)
            measuring.doubt(
                DoubtKind::Band,
                fmt::format("The band is too narrow to pass a fault at {}. Make it three times as wide "
                            "as that, or more.",
                            measuring.frequencyText(fastestHz)),
                {"faults"});
    }
    if (peaks.empty())
        measuring.note("No peak stands out in the envelope's spectrum.");
    result.demodulatedHz = bandHz;
    result.plottedHz = {2 * spectrum.resolution.axis.stepHz, std::min(highestHz, bandHz.size())};
}

} // namespace

Analysis envelopeAnalysis() {
    const ParameterList own{{.name = "count",
                             .valueName = "K",
                             .help = "The most peaks to list",
                             .label = "Count",
                             .initial = "10"},
                            {.name = "rpm",
                             .valueName = "RPM",
                             .help = "The speed of the shaft, for a bearing's fault frequencies",
                             .label = "Speed (rpm)"},
                            {.name = "balls",
                             .valueName = "N",
                             .help = "The number of its balls or rollers in a row",
                             .label = "Balls"},
                            {.name = "ball-diameter",
                             .valueName = "D",
                             .help = "Their diameter, in any unit",
                             .label = "Ball diameter"},
                            {.name = "pitch-diameter",
                             .valueName = "D",
                             .help = "The diameter of the circle of their centres, in the same unit",
                             .label = "Pitch diameter"},
                            {.name = "contact-angle",
                             .valueName = "DEGREES",
                             .help = "The angle of their contact",
                             .label = "Contact angle",
                             .initial = "0"}};
    return {.name = "envelope",
            .title = "Envelope spectrum",
            .summary = "The spectrum of a band's envelope, with a bearing's fault frequencies",
            .example = "motor.wav --rpm 1797 --balls 9 --ball-diameter 7.94 --pitch-diameter 39.04",
            .parameters = bandParameters("the band that rings", "the kurtogram chooses both") + own,
            .run = run};
}

} // namespace sidelobe
