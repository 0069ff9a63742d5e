#include "core/analyses/cross/readings.h"

#include "core/analyses/clipping.h"
#include "core/analyses/spectral/bins.h"
#include "core/base/round_step.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

namespace sidelobe {

namespace {

struct Kept {
    CrossOrigin origin;
    CrossSpectra spectra;
    Correlation correlation;
};

/// The bin in which the channels have most in common, outside the lobe of DC.
size_t strongestBin(const CrossSpectra& spectra) {
    // The zeros after a transient spread the lobe over more bins.
    const double lobe = spectra.frames.transients.empty()
                            ? lobeBins(spectra.resolution.window)
                            : spectra.resolution.rbwHz / spectra.resolution.axis.stepHz;
    const auto strength = [&](const std::complex<double>& value) {
        const int64_t fromDc = &value - spectra.cross.data() - spectra.resolution.axis.centerBin;
        return double(std::abs(fromDc)) < lobe ? 0 : std::abs(value);
    };
    return crestNear(spectra, std::ranges::max_element(spectra.cross, {}, strength) - spectra.cross.begin());
}

double meanCoherence(const CrossSpectra& spectra) {
    double sum = 0;
    double count = 0;
    for (size_t bin = 0; bin < spectra.cross.size(); ++bin) {
        if (const double coherence = spectra.coherence(bin); !std::isnan(coherence)) {
            sum += coherence;
            ++count;
        }
    }
    return count > 0 ? sum / count : NAN;
}

void addSpectra(Measuring& measuring, const ChannelPair& pair, const CrossSpectra& spectra) {
    const size_t bin = strongestBin(spectra);
    // A silent channel has nothing in common with another.
    const bool found = spectra.cross[bin] != 0.0;
    const std::complex<double> h1 = found ? spectra.h1(bin) : std::complex<double>(NAN, NAN);
    const std::string unit = crossUnit(pair, spectra.scale, CrossView::H1);
    measuring.add({"mean_coherence", "Mean coherence", "", 0.001}, meanCoherence(spectra));
    measuring.add(measuring.frequency("strongest.frequency", "Strongest in common at"),
                  found ? spectra.resolution.axis.at(double(bin)) : NAN);
    measuring.add(
        {"strongest.magnitude", "H1 there", unit, 0, Decibels{Scale::Amplitude, 0, crossDecibelUnit(unit)}},
        std::abs(h1));
    measuring.add({"strongest.phase", "Its phase", "rad", 0.0001}, std::arg(h1));
    measuring.add({"strongest.coherence", "Its coherence", "", 0.001}, spectra.coherence(bin));
    measuring.add({"chance_coherence", "Coherence by chance", "", 0.001}, spectra.chanceCoherence());

    if (const std::optional<std::string> reason = spectra.fewFramesText())
        measuring.doubt(DoubtKind::Averages, *reason, {"mean_coherence", "strongest.coherence"});
    const std::vector<std::string> all{"mean_coherence", "strongest.frequency", "strongest.magnitude",
                                       "strongest.phase", "strongest.coherence"};
    for (const std::string& reason : spectra.frames.doubts)
        measuring.doubt(DoubtKind::Band, reason, all);
    if (spectra.skippedFrames > 0 && measuring.seeksDoubts)
        measuring.doubt(DoubtKind::Missing, "What the frames that were left out hold is not known.", all);
}

void addDelay(Measuring& measuring, const ChannelPair& pair, const Correlation& correlation) {
    const std::optional<Delay>& delay = correlation.delay;
    const double samples = delay ? delay->samples : NAN;
    const double stepSeconds = powerOfTenBelow(0.001 / pair.input.rateOrOne());
    measuring.add({"delay_s", "Delay", "s", stepSeconds}, samples / pair.input.rateHz.value_or(NAN));
    measuring.add({"delay_samples", "Delay in samples", "", 0.001}, samples);
    measuring.add({"correlation", "Correlation", "", 0.001},
                  delay ? shownCoefficient(pair, delay->coefficient) : NAN);
    if (!correlation.doubt.empty())
        measuring.doubt(DoubtKind::Averages, correlation.doubt, {"delay_s", "delay_samples"});
}

std::string subjectOf(const CrossOrigin& origin) {
    const std::string otherFile =
        origin.outputFile == origin.inputFile ? "" : toUtf8(origin.outputFile.filename()) + ", ";
    return fmt::format("from {} to {}{}", channelText(origin.pair.input), otherFile,
                       channelText(origin.pair.output));
}

} // namespace

void describeCross(Measuring& measuring, CrossOrigin origin, CrossSpectra spectra, Correlation correlation,
                   CrossView view, const FrequencyAxis& axis) {
    Result& result = measuring.result;
    const ChannelPair& pair = origin.pair;
    result.origin.file = origin.inputFile;
    result.origin.settings = spectra.frames.settings;
    result.resolution = spectra.resolution;
    result.channelName = pair.output.name;
    result.subject = subjectOf(origin);
    result.summary =
        view == CrossView::Correlation ? delayText(pair, correlation) : crossSummary(origin, spectra);
    result.facts = Json::object({{"input_channel", pair.input.name},
                                 {"output_channel", pair.output.name},
                                 {"frames", framesName(spectra.frames)},
                                 {"aligned_samples", spectra.frames.delay},
                                 {"averages", spectra.averages},
                                 {"skipped_frames", spectra.skippedFrames}});
    for (const auto& [channel, powers] :
         {std::pair{&pair.input, &spectra.input}, std::pair{&pair.output, &spectra.output}}) {
        // What an offset leaks into the bins would be fully coherent with any other offset.
        if (checkDead(measuring, *channel, origin.range)) {
            std::ranges::fill(*powers, 0);
            std::ranges::fill(spectra.cross, 0);
        }
    }
    Measuring whole = measuring;
    addSpectra(measuring, pair, spectra);
    addDelay(measuring, pair, correlation);
    if (const auto withEnds = measuring.needsEnds() ? crossSpectraWithEnds(measuring.backend, origin, spectra,
                                                                           {measuring.control.stop})
                                                    : std::nullopt) {
        result.report.add(withEnds->report);
        addSpectra(whole, pair, *withEnds);
        addDelay(whole, pair, correlation);
        result.withEnds =
            std::make_shared<const Result>(Result{.readings = std::move(whole.result.readings)});
    }

    const auto kept =
        std::make_shared<const Kept>(Kept{std::move(origin), std::move(spectra), std::move(correlation)});
    const bool ofLags = view == CrossView::Correlation;
    result.arrays.push_back({crossViewNames.at(size_t(view)), [=](bool decibels) {
                                 return ofLags ? correlationTable(kept->origin, kept->correlation)
                                               : crossTable(kept->origin, interpolated(kept->spectra, axis),
                                                            view, decibels);
                             }});
    result.panes = [=] {
        return ofLags ? std::vector{correlationPane(kept->origin.pair, kept->correlation)}
                      : crossPanes(kept->origin.pair, kept->spectra, view);
    };
}

} // namespace sidelobe
