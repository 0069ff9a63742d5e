#include "app/cli/commands.h"
#include "app/cli/spectra.h"
#include "core/analysis/statistics.h"

namespace sidelobe::cli {
namespace {

/// Fine resolution and low sidelobes. A recording of a few frames is taken as one, so that none of it is
/// dropped as an incomplete frame, unless a missing sample would spoil that one.
void applyMeasuringDefaults(Session& session, Origin& origin) {
    const Arguments& arguments = session.arguments();
    AnalysisSettings settings{
        .size = 1 << 16, .window = {WindowKind::BlackmanHarris}, .scale = Scale::Amplitude};
    if (!arguments.has("size") && !arguments.has("rbw") && origin.range.count() <= 4 * settings.size) {
        origin.range = trimmedRange(session, origin.channel, origin.range);
        const int64_t missing = computeStatistics(origin.channel, origin.range).nonFiniteSamples;
        const int64_t pieces = missing == 0 ? 1 : std::min<int64_t>(4 * missing, 32);
        settings.size = std::max<int64_t>(2, origin.range.count() / pieces);
    }
    origin.settings = settingsFrom(arguments, settings);
}

void run(Session& session) {
    const Arguments& arguments = session.arguments();
    const int64_t count = arguments.whole("count", 1, 100000).value_or(10);
    const Recording recording = openInput(session);
    const std::optional<Path> output = session.output(tableAndPictureExtensions());
    std::vector<Origin> origins = selectedOrigins(session, recording);
    if (output && origins.size() > 1)
        throw arguments.refusal("channel", "one channel when peaks go to a file");
    for (Origin& origin : origins)
        applyMeasuringDefaults(session, origin);

    const std::vector<ChannelSpectrum> spectra = computeSpectra(session, origins);
    if (output && isPicture(*output))
        savePicture(*output, spectrumPlot(spectra, count), session.control());
    else if (output)
        writeTable(*output,
                   peakTable(spectra[0], findPeaks(spectra[0].spectrum, count), arguments.has("db")));
    finishWithPeaks(session, spectra, count);
}

} // namespace

Command peaksCommand() {
    return {.name = "peaks",
            .summary =
                "The strongest tones, interpolated between bins. Picks its own size and window unless given",
            .example = "measure peaks motor.wav --count 5",
            .operand = "FILE",
            .operandHelp = "The recording",
            .options = Options{{"count", "K", "The most peaks to list (default 10)"}} +
                       outputOptions("Write the peaks as .npy or .csv, or mark them in a .png or .pdf") +
                       analysisOptions("average", false) + computeOptions() + recordingOptions(),
            .run = run};
}

} // namespace sidelobe::cli
