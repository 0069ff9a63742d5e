#include "app/cli/commands.h"
#include "app/cli/spectra.h"
#include "core/analyses/cross/cross_results.h"
#include "core/analyses/spectral/bins.h"
#include "core/present/plot_file.h"
#include "core/spectra/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace sidelobe::cli {
namespace {

CrossOrigin originOf(Session& session, const Recording& recording) {
    const Arguments& arguments = session.arguments();
    if (recording.channels.size() < 2 && !arguments.has("output-channel"))
        throw Error(ErrorKind::Usage,
                    toUtf8(recording.path) + ": cross needs two channels, and this has one.");
    const auto chosen = [&](const char* option, const char* fallback) {
        return recording
            .channels[channelFor(session, recording, arguments.text(option).value_or(fallback), option)];
    };
    const Channel input = chosen("input", "0");
    const Channel output = chosen("output-channel", "1");
    CrossOrigin origin{{pairOf(input, output)}, recording.path, recording.path};
    origin.range = rangeInPair(origin.pair, selectedRange(session, input));
    origin.choosesFrames = !arguments.has("size") && !arguments.has("rbw") && !arguments.has("window");
    origin.maxLagSeconds = arguments.positive("max-lag");
    origin.settings = settingsFrom(
        arguments, origin.choosesFrames ? AnalysisSettings{.overlap = evenOverlap({})} : AnalysisSettings());
    origin.settings.precision = Precision::Double;
    origin.settings.scale = isDensity(origin.settings.scale) ? Scale::Density : Scale::Power;
    if (input == output)
        session.warn("The input and the output are the same channel.");
    if (origin.pair.input.sampleCount() < std::max(input.sampleCount(), output.sampleCount()))
        session.warn(fmt::format(
            "The channels differ in length or start, so only the {} samples that they share are taken.",
            origin.pair.input.sampleCount()));
    warnWithoutRate(session, input);
    return origin;
}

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
        if (std::isnan(spectra.coherence(bin)))
            continue;
        sum += spectra.coherence(bin);
        ++count;
    }
    return count > 0 ? sum / count : NAN;
}

Json spectraJson(const CrossOrigin& origin, const CrossSpectra& spectra, bool decibels) {
    // The products of two channels have no dB reference.
    Channel input = origin.pair.input;
    input.reference.reset();
    Json json = originJson({origin.inputFile, input, spectra.range, spectra.frames.settings},
                           spectra.resolution, decibels);
    const size_t bin = strongestBin(spectra);
    const double magnitude = std::abs(spectra.h1(bin));
    const Json strongest =
        Json::object({{"frequency", spectra.resolution.axis.at(double(bin))},
                      {"magnitude", decibels ? toDecibels(magnitude, Scale::Amplitude) : magnitude},
                      {"phase", std::arg(spectra.h1(bin))},
                      {"coherence", spectra.coherence(bin)}});
    json.update(Json::object({{"input_channel", origin.pair.input.name},
                              {"output_channel", origin.pair.output.name},
                              {"frames", framesName(spectra.frames)},
                              {"aligned_samples", spectra.frames.delay},
                              {"averages", spectra.averages},
                              {"skipped_frames", spectra.skippedFrames},
                              {"mean_coherence", meanCoherence(spectra)},
                              {"chance_coherence", spectra.chanceCoherence()},
                              {"strongest", strongest}}));
    return json;
}

Json delayJson(const ChannelPair& pair, const std::optional<Delay>& delay) {
    const double samples = delay ? delay->samples : NAN;
    return Json::object({{"delay_s", samples / pair.input.rateHz.value_or(NAN)},
                         {"delay_samples", samples},
                         {"correlation", delay ? shownCoefficient(pair, delay->coefficient) : NAN}});
}

std::string spectraText(const CrossOrigin& origin, const CrossSpectra& spectra) {
    const ChannelPair& pair = origin.pair;
    const FrequencyAxis& axis = spectra.resolution.axis;
    const size_t bin = strongestBin(spectra);
    const std::complex<double> h1 = spectra.h1(bin);
    const std::string unit = crossUnit(pair, spectra.scale, CrossView::H1);
    const std::string reading =
        fmt::format("H1 {:#.5g}{} ({:.2f} dB), phase {:.2f}°", std::abs(h1), unit.empty() ? "" : " " + unit,
                    toDecibels(std::abs(h1), Scale::Amplitude), std::arg(h1) * 180 / std::numbers::pi);
    const bool measured = spectra.hasCoherence();
    const std::string overall =
        measured ? fmt::format("Mean coherence {:.3f}; unrelated channels reach {:.2g} by chance",
                               meanCoherence(spectra), spectra.chanceCoherence())
                 : "Too few frames to measure coherence";
    return fmt::format(
        "{}, from {} to {}\n{}\n\n{}\nStrongest in common at {}: {}{}\n", toUtf8(origin.inputFile),
        channelText(pair.input), channelText(pair.output), crossSummary(origin, spectra), overall,
        frequencyText(axis.at(double(bin)), axis, pair.input),
        std::isnan(h1.real()) ? "H1 is not measured" : reading,
        measured && !std::isnan(h1.real()) ? fmt::format(", coherence {:.3f}", spectra.coherence(bin)) : "");
}

void run(Session& session) {
    const Arguments& arguments = session.arguments();
    const auto view =
        CrossView(arguments.choice("result", {crossViewNames.begin(), crossViewNames.end()}).value_or(0));
    const bool ofLags = view == CrossView::Correlation;
    const bool tellsDelay = ofLags || !arguments.has("no-delay");
    const bool decibels = arguments.has("db");
    const Recording recording = openInput(session);
    const std::optional<Path> output = session.output(tableAndPictureExtensions());
    const CrossOrigin origin = originOf(session, recording);
    const ChannelPair& pair = origin.pair;

    // First, so that a lag past the limit is refused at once.
    const bool correlates = tellsDelay || origin.choosesFrames;
    Correlation correlation;
    if (correlates)
        correlation = seekDelay(session.backend(), origin, session.step(0, 2));
    if (ofLags)
        correlation =
            correlationToShow(session.backend(), origin, std::move(correlation), {session.control().stop});
    if (!tellsDelay)
        correlation.report.warnings.clear();
    session.record(correlation.report);
    const CrossSpectra spectra = crossSpectraFor(session.backend(), origin, correlation.delay,
                                                 correlates ? session.step(1, 2) : session.control());
    session.record(spectra.report);

    if (output && isPicture(*output))
        savePicture(*output, ofLags ? correlationPlot(origin, correlation) : crossPlot(origin, spectra, view),
                    session.control());
    else if (output)
        writeTable(*output,
                   ofLags ? correlationTable(origin, correlation)
                          : crossTable(origin, spectra, view, decibels),
                   session.control());
    Json json = spectraJson(origin, spectra, decibels);
    json.update(delayJson(pair, tellsDelay ? correlation.delay : std::nullopt));
    session.finish(json, spectraText(origin, spectra) +
                             (tellsDelay ? delayText(pair, correlation) + "\n\n" : "\n"));
}

} // namespace

Command crossCommand() {
    const Options own{
        {"input", "CHANNEL", "What goes into the system: an index from 0 or a name (default 0)"},
        {.name = "output-channel",
         .valueName = "CHANNEL",
         .help = "What comes out (default 1)",
         .spelling = "--output"},
        {.name = "output", .valueName = "FILE", .help = "Write .npy, .csv, .png or .pdf", .spelling = "-o"},
        {"result", "NAME", "What to write: h1|h2|spectrum|correlation (default h1)"},
        {"max-lag", "S", "How far to look for the delay, either way (default: half the selection)"},
        {"no-delay", "", "Leave the delay out, which saves time if the frames are given"}};
    Options options = own + jsonOption() + analysisOptions({}) + computeOptions() + recordingOptions();
    std::erase_if(options, [](const Option& option) { return option.name == "channel"; });
    std::ranges::find(options, "precision", &Option::name)->help = "Has no effect: cross works in double";
    std::ranges::find(options, "size", &Option::name)->help =
        "Samples in each FFT (default: frames that fit the signals, unless --rbw or --window is given)";
    return {.name = "cross",
            .summary = "Transfer function, coherence and delay between two channels",
            .example = "cross hammer.wav --input 0 --output 1 -o response.png",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = options,
            .run = run};
}

} // namespace sidelobe::cli
