#include "app/cli/commands.h"
#include "app/cli/spectra.h"

namespace sidelobe::cli {
namespace {

/// Fine resolution and low sidelobes. A recording of a few frames is taken as one, so that none of it is
/// dropped as an incomplete frame.
AnalysisSettings measuringDefaults(SampleRange range) {
    constexpr int64_t frameSize = 1 << 16;
    return {.size = range.count() <= 4 * frameSize ? range.count() : frameSize,
            .window = {WindowKind::BlackmanHarris},
            .scale = Scale::Amplitude};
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
        origin.settings = settingsFrom(arguments, measuringDefaults(origin.range));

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
