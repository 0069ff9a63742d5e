// The analysis `deviation`: one channel against a baseline.

#include "core/analyses/clipping.h"
#include "core/analyses/deviation/baseline.h"
#include "core/analyses/deviation/findings.h"
#include "core/analyses/spectral/spectra.h"
#include "core/spectra/coverage.h"
#include "core/spectra/decibels.h"

#include <fmt/format.h>

#include <algorithm>

namespace sidelobe {
namespace {

constexpr size_t mostLabels = 6;

size_t modelFor(const Measuring& measuring, const Baseline& baseline) {
    const std::optional<std::string> chosen = measuring.given.text("baseline-channel");
    const std::string name = chosen.value_or(measuring.channel().name);
    const auto found = std::ranges::find(baseline.channels, validUtf8(name), &BaselineChannel::name);
    if (found != baseline.channels.end())
        return found - baseline.channels.begin();
    std::vector<std::string> names;
    for (size_t index = 0; index < baseline.channels.size(); ++index) {
        if (chosen == std::to_string(index))
            return index;
        if (index < 8)
            names.push_back('"' + baseline.channels[index].name + '"');
    }
    const std::string held =
        fmt::format("{}{}", fmt::join(names, ", "), baseline.channels.size() > 8 ? " and more" : "");
    if (chosen)
        throw measuring.given.refusal("baseline-channel", "an index from 0 or one of " + held);
    throw measuring.noAnswer(fmt::format(
        "is not in the baseline, which has {}. To compare it with one of those, give --baseline-channel.",
        held));
}

/// The baseline's frames, with bins of the same width at another rate.
AnalysisSettings framesFor(const Measuring& measuring, const BaselineChannel& model) {
    const Channel& channel = measuring.channel();
    const FrequencyAxis& axis = model.usual.axis;
    if (measuring.complex() != model.complex)
        throw measuring.noAnswer(model.complex ? "is real, and the baseline complex."
                                               : "is complex, and the baseline real.");
    if (channel.rateHz.has_value() != model.rateHz.has_value())
        throw measuring.noAnswer(model.rateHz
                                     ? "has no sample rate, and the baseline has one. Give it with --rate."
                                     : "has a sample rate, and the baseline has none.");
    if (std::abs(measuring.centerHz() - axis.centerHz) >= axis.stepHz / 2)
        throw measuring.noAnswer(fmt::format("is tuned to {}, and the baseline to {}.",
                                             measuring.frequencyText(measuring.centerHz()),
                                             measuring.frequencyText(axis.centerHz)));
    const double size = std::round(measuring.rateHz() / axis.stepHz);
    if (size < std::min(16.0, double(model.frames.size)) || size > double(maxFftSize))
        throw measuring.noAnswer("has a sample rate too far from the baseline's.");
    if (size > double(measuring.range().count()))
        throw measuring.noAnswer(fmt::format("has {} samples here, and one frame of the baseline takes {}.",
                                             measuring.range().count(), size));
    AnalysisSettings settings = settingsFrom(measuring.given, model.frames);
    settings.size = int64_t(size);
    return settings;
}

/// On the baseline's bins, in its unit, and within the band.
crowd::Specimen specimenOn(const FrequencyAxis& axis, const Spectrum& spectrum, double offsetDb,
                           Interval bandHz) {
    const crowd::Specimen own = crowd::specimenOf(spectrum);
    const FrequencyAxis& ownAxis = spectrum.resolution.axis;
    crowd::Specimen specimen{std::vector<float>(axis.bins, NAN), own.averages};
    for (int64_t bin = 0; bin < axis.bins; ++bin)
        if (const int64_t at = bin - axis.centerBin + ownAxis.centerBin;
            at >= 0 && at < ownAxis.bins - (spectrum.resolution.complex ? 0 : 1) &&
            bandHz.contains(axis.at(double(bin))))
            specimen.db[bin] = own.db[at] + float(offsetDb);
    return specimen;
}

/// The band that both hold, of that which was asked for.
Interval bandFor(Measuring& measuring, const BaselineChannel& model) {
    const FrequencyAxis& axis = model.usual.axis;
    Interval learnt{axis.at(0), axis.at(double(axis.bins - 1))};
    // A rate that is a little off loses nothing.
    const Interval whole = measuring.wholeBand();
    if (whole.low - learnt.low < axis.stepHz && learnt.high - whole.high < axis.stepHz)
        learnt = {std::max(learnt.low, whole.low), std::min(learnt.high, whole.high)};
    const Interval band = measuring.band(learnt);
    if (band.low < learnt.low - axis.stepHz || band.high > learnt.high + axis.stepHz)
        measuring.doubt(DoubtKind::Band,
                        fmt::format("The baseline holds only {}.", measuring.bandText(learnt)));
    else if (whole.size() > learnt.size() + 4 * axis.stepHz)
        measuring.note(
            fmt::format("The baseline has a lower sample rate, and holds {}.", measuring.bandText(learnt)));
    return band;
}

/// A band may be too narrow to hold a floor. Its level as a whole is then that of its surroundings.
void takeGainAround(crowd::Comparison& comparison, const crowd::Comparer& comparer, const Spectrum& spectrum,
                    double offsetDb, Interval bandHz) {
    const FrequencyAxis& axis = comparer.usual().axis;
    const double leastHz = comparer.floorWidthHz(bandHz.center());
    if (bandHz.size() >= 3 * leastHz)
        return;
    const crowd::Comparison around = comparer.compare(
        specimenOn(axis, spectrum, offsetDb, {bandHz.center() - 2 * leastHz, bandHz.center() + 2 * leastHz}));
    comparison.gainDb = around.gainDb;
    const auto gain = std::ranges::find_if(around.findings, &crowd::Deviation::isGain);
    if (gain != around.findings.end() && comparison.findings.empty())
        comparison.greatest = comparison.findings.emplace_back(*gain);
}

void addFindings(Measuring& measuring, const crowd::Comparison& comparison, Interval bandHz) {
    const auto cut = [&](crowd::Deviation deviation) {
        deviation.bandHz = {std::max(deviation.bandHz.low, bandHz.low),
                            std::min(deviation.bandHz.high, bandHz.high)};
        deviation.frequencyHz = std::clamp(deviation.frequencyHz, bandHz.low, bandHz.high);
        return deviation;
    };
    const bool isCompared = !std::isnan(comparison.greatest.db);
    addGreatest(measuring, cut(comparison.greatest));
    measuring.add({"count", "Findings", "", 1}, isCompared ? double(comparison.findings.size()) : NAN);
    measuring.add(ratioInDb("gain_db", "Overall level"), comparison.gainDb);
    // The lines of a tuned radio shift, and do not stretch.
    measuring.add({"speed_percent", "Speed", "%", 0.01},
                  measuring.centerHz() == 0 ? 100 * (comparison.ownSpeed - 1) : NAN);
    ResultTable& table = measuring.result.tables.emplace_back(findingsTable(measuring));
    for (const crowd::Deviation& finding : comparison.findings)
        table.rows.push_back(findingRow(
            cut(finding), table.rows.size() < mostLabels ? fmt::format("{:+.1f} dB", finding.db) : ""));
    if (!isCompared)
        measuring.doubt(DoubtKind::Band, "The band is too narrow to compare.");
    else if (comparison.findings.empty())
        measuring.note("The spectrum stays within the baseline's band. The deviation is where it comes "
                       "nearest to leaving.");
}

void run(Measuring& measuring) {
    const Path path = pathFromUtf8(*measuring.given.text("baseline"));
    const std::shared_ptr<const OpenBaseline> open = openBaseline(path);
    const size_t index = modelFor(measuring, open->baseline);
    const BaselineChannel& model = open->baseline.channels[index];
    const crowd::Comparer& comparer = *open->comparers[index];
    const Channel& channel = measuring.channel();
    const std::optional<double> offsetDb = decibelsInto(model, channel.unit);
    if (!offsetDb)
        throw measuring.noAnswer(fmt::format("is {}, and the baseline {}. Give both the same calibration.",
                                             inUnitText(channel.unit), inUnitText(model.unit)));
    Origin origin = measuring.result.origin;
    origin.settings = framesFor(measuring, model);
    const Interval bandHz = bandFor(measuring, model);
    // Welch's estimate, as a batch has it and as the baseline was learnt.
    Framing framing = spectrumFraming(channel, origin.range, origin.settings);
    framing.job.grid.tailSample.reset();
    FramesResult powers = runFrames(measuring.backend, framing.job, measuring.control);
    const Spectrum& spectrum =
        keep(measuring, {origin, spectrumFrom(channel, framing, Scale::Density, powers)});
    measuring.result.report.add(spectrum.report);
    checkSamples(measuring);
    if (spectrum.skippedFrames > 0)
        measuring.doubt(DoubtKind::Missing,
                        fmt::format("What the frames that were left out of channel \"{}\" hold is not known.",
                                    channel.name));

    const crowd::Specimen specimen = specimenOn(model.usual.axis, spectrum, *offsetDb, bandHz);
    crowd::Comparison comparison = comparer.compare(specimen);
    takeGainAround(comparison, comparer, spectrum, *offsetDb, bandHz);
    if (const double lostDb =
            comparer.noiseMarginDb(specimen.averages) - comparer.noiseMarginDb(model.usual.averages);
        lostDb > 3)
        measuring.doubt(
            DoubtKind::Averages,
            fmt::format(
                "Channel \"{}\" is so much shorter than the baseline's recordings that a tone must be "
                "{:.0f} dB stronger to be found.",
                channel.name, lostDb));
    if (comparison.findings.empty() && measuring.needsEnds()) {
        const Missing missing =
            cover(measuring.backend, framing.job, origin.range, powers, {measuring.control.stop});
        const Spectrum whole = coveredSpectrumFrom(channel, framing, Scale::Density, powers, missing);
        checkEnds(measuring, channel, spectrum, whole,
                  comparer.compare(specimenOn(model.usual.axis, whole, *offsetDb, bandHz)));
    }
    addFindings(measuring, comparison, bandHz);
    measuring.result.facts.update(Json::object({{"baseline", toUtf8(path.filename())},
                                                {"baseline_channel", model.name},
                                                {"baseline_recordings", model.usual.members}}));
    measuring.result.plot.traces.push_back(bandTrace("Baseline", comparer, comparison, specimen.averages,
                                                     -*offsetDb - referenceDb(channel, Scale::Density)));
}

} // namespace

Analysis deviationAnalysis() {
    const ParameterList own{
        {.name = "baseline",
         .valueName = "FILE",
         .help = "What the command baseline has learnt from known-good recordings",
         .label = "Baseline",
         .required = true},
        {.name = "baseline-channel",
         .valueName = "NAME",
         .help = "Which of its channels to compare with, by name or index (default: that of the same name)",
         .label = "Its channel"}};
    return {.name = "deviation",
            .title = "Baseline deviation",
            .summary = "Where the spectrum leaves those of known-good recordings",
            .example = "unit31.wav --baseline good.json --max count=0",
            .parameters = own + bandParameters("what is compared", "the baseline's"),
            .settings = {"precision", "gpu-path", "cpu-path"},
            .run = run};
}

} // namespace sidelobe
